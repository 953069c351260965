#pragma once

#include "runtime/build/job.hpp"
#include "runtime/roads/road.hpp"

namespace wayside {

/// The roads of a world, each with its rule's values.
class RoadSources {
 public:
  explicit RoadSources(Job& job) : job_(job) {}

  /// Adds the roads of a `route` or a `network`.
  void add_rule(const Rule& rule);
  void add(DrawnRoad road, const Rule& preset);

  [[nodiscard]] std::span<const RoadSource> all() const { return sources_; }
  [[nodiscard]] const Rule& rule_of(const Road& road) const { return *styles_[road.source->style]; }

 private:
  void add_route(const Rule& route, Kernel& kernel);
  void add_network(const Rule& network, Kernel& kernel);

  Job& job_;
  Arena arena_;
  std::vector<RoadSource> sources_;
  std::vector<const Rule*> styles_;
  /// The values of the rules that draw nothing for each road, by rule and width.
  std::map<std::pair<const Rule*, std::optional<double>>, Preset> fixed_;
};

}  // namespace wayside
