#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// A closed line, without its first point repeated. The area is on its left, so an outline runs
/// anticlockwise and a hole clockwise.
using Ring = std::vector<Vec2>;

double signed_area(std::span<const Vec2> ring);

/// Leaves out each point that is within `gap` of the one kept before it.
Ring without_close_points(const Ring& ring, double gap);

/// Leaves out the points that change it by less than `tolerance`, but never the first.
Ring simplified(const Ring& ring, double tolerance);

Ring convex_hull(std::span<const Vec2> points);

/// The union of two outlines that cross cleanly and enclose no hole, many times faster than a
/// `Region` finds it. Nothing for any other two.
std::optional<Ring> unite_pair(const Ring& a, const Ring& b);

}  // namespace wayside
