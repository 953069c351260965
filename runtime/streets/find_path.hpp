#pragma once

// A road that finds its own way, after Galin, Peytavie, Maréchal and Guérin, "Procedural Generation
// of Roads" (2010): the cheapest path over a lattice, where a state is a place and a heading.

#include <functional>
#include <optional>

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

/// Lengths are in metres.
struct PathTerms {
  double max_grade = 0;
  double max_cut = 0;
  double max_fill = 0;
  double half_width = 0;
  double bridge_cost = 0;  ///< Of a metre of bridge, in metres of road.
  /// If set: whether the road may come within `margin` of a point.
  std::function<bool(const Vec2& point, double margin)> allows = {};
};

/// A smooth line with heights that keep the grade. Both ends are on the land, and the line ends on
/// the ground. Nothing if there is no way.
std::optional<std::vector<Vec3>> find_path(const Vec2& from, const Vec2& to, const PathTerms& terms,
                                           const Heightfield& land);

}  // namespace wayside
