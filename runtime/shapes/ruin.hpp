#pragma once

#include "runtime/geometry/ground.hpp"
#include "runtime/geometry/random.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// Cuts out all that lies across the `gap`, with jagged faces, and lays it on the ground in pieces.
/// Piers stay standing. A piece that would fall on a road is left out.
Shape fracture(const Shape& parts, const Path& gap, Key key, const Ground& ground, Arena& arena);

/// Keeps what is behind a plane through a point, whose front faces `normal`.
Shape clip(const Shape& shape, const Vec3& point, const Vec3& normal, Arena& arena);

}  // namespace wayside
