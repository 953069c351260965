#pragma once

#include <span>

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

/// The smallest part of a lattice that covers an area, or as much of the area as it can.
Lattice samples_around(const Lattice& lattice, const Box2& area);

Box2 bounds_of(std::span<const Heightfield> tiles);

/// The tiles' heights on a lattice, and NaN where none has any. Samples that coincide are copied.
Heightfield mosaic(std::span<const Heightfield> tiles, const Lattice& lattice);

/// Reverses the samples along each axis whose sign is negative. The lattice stays as it is.
void mirror(Heightfield& field, const Vec2& signs);

/// Makes rows of the columns.
Heightfield transposed(const Heightfield& field);

/// The same land on another lattice. Where that is coarser, a sample is the mean of its cell.
Heightfield resampled(const Heightfield& field, const Lattice& lattice);

}  // namespace wayside
