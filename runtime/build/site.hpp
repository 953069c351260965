#pragma once

#include "runtime/build/land.hpp"
#include "runtime/build/road_sources.hpp"

namespace wayside {

/// The inputs of a world, read and evaluated.
struct Site {
  std::optional<Land> land;
  RoadSources roads;
  std::vector<const Rule*> scatters = {};
  const Rule* bridge = nullptr;  ///< If set, it carries every span.
};

/// A terrain stands alone. A road is shown as a bend on level ground, and a bridge over a gorge.
Site load_site(Job& job, const Rule& rule);

}  // namespace wayside
