#pragma once

#include <span>
#include <vector>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// The numbers of the points that keep a line within `tolerance` of itself, with both its ends
/// (Douglas and Peucker, 1973).
std::vector<std::size_t> simplify(std::span<const Vec3> line, double tolerance);

}  // namespace wayside
