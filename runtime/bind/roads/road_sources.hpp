#pragma once

#include "runtime/bind/roads/road_files.hpp"
#include "runtime/formats/vector/tally.hpp"
#include "runtime/roads/road.hpp"
#include "runtime/streets/find_path.hpp"

namespace wayside {

/// The roads of a world, each with its rule's values.
class RoadSources {
 public:
  RoadSources(Job& job, const Heightfield* land, RoadFiles& files, const MapFrame& frame)
      : job_(job), land_(land), files_(files), frame_(frame) {}

  /// Adds the roads of a `route` or a `network`, unless they are there already, and gives them.
  std::span<const RoadSource> add_rule(const Rule& rule);
  void add(DrawnRoad road, const Rule& preset);
  /// With the preset that the road names among those of `owner`, or else with `fallback`.
  void add_named(DrawnRoad road, const Rule& owner, const Rule& fallback);

  /// Replaces a road's points with the way between them, whose heights it keeps. Of the terms, it
  /// takes only the bridge cost and what is allowed; the rest come from the preset.
  void find_way(DrawnRoad& road, const Rule& preset, PathTerms terms);

  Preset values_of(const Rule& preset, const DrawnRoad& road);

  [[nodiscard]] std::span<const RoadSource> all() const { return sources_; }
  [[nodiscard]] const Rule& rule_of(const Road& road) const { return *styles_[road.source->style]; }

  /// Of all roads that have the same rule, in metres.
  [[nodiscard]] double length_like(const Road& road) const {
    return style_lengths_[road.source->style];
  }

 private:
  void add_route(const Rule& route, Kernel& kernel);
  void add_network(const Rule& network, Kernel& kernel);

  Job& job_;
  const Heightfield* land_;
  RoadFiles& files_;
  const MapFrame& frame_;
  std::map<const Rule*, std::pair<std::size_t, std::size_t>> added_;
  Arena arena_;
  Tally tally_{job_.warnings};
  std::vector<RoadSource> sources_;
  std::vector<const Rule*> styles_;
  std::vector<double> style_lengths_;
  double length_ = 0;
  /// The values of the rules that draw nothing for each road, by rule, width, lanes and direction.
  std::map<std::tuple<const Rule*, std::optional<double>, std::optional<int>, std::optional<bool>>,
           Preset>
      fixed_;
};

}  // namespace wayside
