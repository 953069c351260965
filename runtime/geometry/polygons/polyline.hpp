#pragma once

#include <span>
#include <vector>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// From a point to the nearest one on a segment.
inline Vec2 offset_to_segment(const Vec2& point, const Vec2& from, const Vec2& to) {
  return mix(from, to, nearest_fraction(point, from, to)) - point;
}

/// The numbers of the points that keep a line within `tolerance` of itself, with both its ends
/// (Douglas and Peucker, 1973).
std::vector<std::size_t> simplify(std::span<const Vec3> line, double tolerance);

}  // namespace wayside
