#pragma once

// Constrained Delaunay triangulation by insertion and edge flips (Sloan, 1993).

#include <array>
#include <cstdint>

#include "runtime/geometry/polygons/polygon.hpp"

namespace wayside {

using Triangle = std::array<std::uint32_t, 3>;

/// Anticlockwise triangles that fill the rings. Their corners index the rings' points in order, and
/// then the `inner` points. An inner point is unused if it lies outside or repeats another. All
/// points must be `snapped`. Gives nothing if the rings touch or cross.
std::optional<std::vector<Triangle>> triangulate(std::span<const Ring> rings,
                                                 std::span<const Vec2> inner = {});

}  // namespace wayside
