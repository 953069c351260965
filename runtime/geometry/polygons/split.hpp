#pragma once

// Cuts a convex polygon where a linear function is zero (Sutherland and Hodgman, 1974).
//
// A corner may be a point or a vertex's number. `level(corner)` gives the function's value there,
// and `between(a, b, t)` makes the corner that lies `t` of the way from `a` to `b`.

#include "runtime/geometry/polygons/triangulate.hpp"

namespace wayside {

/// Calls `visit(corner, its level)` round the polygon, with a new corner of level 0 on each edge
/// that crosses zero.
void each_corner_and_crossing(const auto& polygon, const auto& level, const auto& between,
                              const auto& visit) {
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const auto& a = polygon[i];
    const auto& b = polygon[(i + 1) % polygon.size()];
    const double at_a = level(a);
    const double at_b = level(b);
    visit(a, at_a);
    if (at_a * at_b < 0) visit(between(a, b, at_a / (at_a - at_b)), 0.0);
  }
}

/// The part whose level is zero or more.
template <class Corner>
std::vector<Corner> clip_polygon(const std::vector<Corner>& polygon, const auto& level,
                                 const auto& between) {
  std::vector<Corner> kept;
  each_corner_and_crossing(polygon, level, between, [&](const Corner& corner, double at) {
    if (at >= 0) kept.push_back(corner);
  });
  return kept;
}

/// The vertex numbers of a polygon's two parts. A part with fewer than three has no area.
struct Halves {
  std::vector<std::uint32_t> below;
  std::vector<std::uint32_t> above;
};

/// A polygon whose level is zero all over counts as below.
Halves split_polygon(std::span<const std::uint32_t> polygon, const auto& level,
                     const auto& between) {
  Halves halves;
  each_corner_and_crossing(polygon, level, between, [&](std::uint32_t corner, double at) {
    if (at <= 0) halves.below.push_back(corner);
    if (at >= 0) halves.above.push_back(corner);
  });
  if (halves.below == halves.above) halves.above.clear();
  return halves;
}

/// Fills a convex polygon with triangles that share its first corner.
inline void add_fan(std::span<const std::uint32_t> polygon, std::vector<Triangle>& triangles) {
  for (std::size_t i = 2; i < polygon.size(); ++i)
    triangles.push_back({polygon[0], polygon[i - 1], polygon[i]});
}

}  // namespace wayside
