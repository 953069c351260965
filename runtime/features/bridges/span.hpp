#pragma once

#include "runtime/features/props/roadside.hpp"
#include "runtime/roads/traffic.hpp"

namespace wayside {

/// The rules that carry one road through the air.
struct Carrier {
  RoadRule road = {};
  double start = 0;  ///< Where the road does.
};

/// What a bridge's rule gets to build under.
struct Span {
  const Road& road;
  Interval interval;
  Path path;
  List edges;
  std::span<const LabelledMesh* const> paving = {};
  bool is_over_road = false;
};

/// The deck's centre line, whose points know the grade around them.
Path deck_path(const Road& road, const Interval& interval, const Carrier& carrier, Arena& arena);

/// A kernel that knows the span, in which a road's rule can choose a style and that can build.
Kernel kernel_for(const Span& span, const Carrier& carrier, const Ground& ground, Canvas& canvas);

/// Leaves out the parts that would stand in the `traffic`.
void build_style(const BridgeRule& style, Kernel& kernel, const Carrier& carrier,
                 const Traffic& traffic, Canvas& canvas);

/// The ground that bridges on some roads usually ask about. If they look further, their chunk is
/// still right, but is not cached.
inline Box2 ground_for_bridges(const Square& square, const Box2& roads) {
  constexpr double reach = 80;  // metres
  return square.area.merged(grown(roads, reach));
}

}  // namespace wayside
