#pragma once

#include "runtime/bind/roads/road_files.hpp"
#include "runtime/formats/vector/tally.hpp"
#include "runtime/roads/road.hpp"
#include "runtime/streets/find_path.hpp"

namespace wayside {

using RouteOrNetwork = OneOf<RouteRule, NetworkRule>;

/// The roads of a world, each with its rule's values.
class RoadSources {
 public:
  RoadSources(Job& job, const Heightfield* land, RoadFiles& files, const MapFrame& frame)
      : job_(job), land_(land), files_(files), frame_(frame) {}

  /// Adds the roads of a `route` or a `network`, unless they are there already, and gives them.
  std::span<const RoadSource> add_rule(RouteOrNetwork rule);
  void add(DrawnRoad road, RoadRule preset);
  /// With the preset that the road names among those of `owner`, or else with `fallback`.
  void add_named(DrawnRoad road, const Rule& owner, RoadRule fallback);

  /// Finds a path from each of a road's points to the next, and gives the road that path and its
  /// heights. Only `bridge_cost` and `allows` are read from `terms`; the preset gives the rest.
  void find_way(DrawnRoad& road, RoadRule preset, PathTerms terms);

  Preset values_of(RoadRule preset, const DrawnRoad& road);

  [[nodiscard]] std::span<const RoadSource> all() const { return sources_; }
  [[nodiscard]] RoadRule rule_of(const Road& road) const { return styles_[road.source->style]; }

  /// The total length of the roads that have the same rule as this one, in metres.
  [[nodiscard]] double length_like(const Road& road) const {
    return style_lengths_[road.source->style];
  }

 private:
  void add_route(RouteRule route, Kernel& kernel);
  void add_network(NetworkRule network, Kernel& kernel);

  Job& job_;
  const Heightfield* land_;
  RoadFiles& files_;
  const MapFrame& frame_;
  std::map<RouteOrNetwork, std::pair<std::size_t, std::size_t>> added_;
  Arena arena_;
  Tally tally_{job_.warnings};
  std::vector<RoadSource> sources_;
  std::vector<RoadRule> styles_;
  std::vector<double> style_lengths_;
  /// Values that use no random number of one road, and so are shared by all roads with the same
  /// rule, width, lanes and direction.
  std::map<std::tuple<RoadRule, std::optional<double>, std::optional<int>, std::optional<bool>>,
           Preset>
      fixed_;
};

}  // namespace wayside
