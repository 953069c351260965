#pragma once

#include "runtime/bind/roads/towns.hpp"

namespace wayside {

/// The inputs of a world, read and evaluated.
struct Site {
  /// A terrain stands alone. A road is shown as a bend on level ground, and a bridge over a gorge.
  Site(Job& job, const Rule& rule);
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;

  RoadFiles road_files;
  std::optional<Land> land;
  MapFrame frame;  ///< Its `crs` is empty unless the map lies somewhere on the Earth.
  RoadSources roads;
  std::vector<ScatterRule> scatters;
  std::optional<BridgeRule> bridge;  ///< If set, it carries every span.
  bool has_town = false;
  std::vector<FieldMark> field_marks;
};

}  // namespace wayside
