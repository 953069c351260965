#pragma once

#include "runtime/build/job.hpp"
#include "runtime/terrain/tile.hpp"

namespace wayside {

/// A terrain rule's values.
struct Land {
  const Rule* rule = nullptr;
  Heightfield field;
  std::optional<RawFormat> format;  ///< Of its file, if it has one.
  bool has_mesh = true;
  double tolerance = 0;
  double detail = 0;
  TerrainColours colours = {};
  const Material* material = nullptr;

  /// Into how many a cell is split each way, so that the mesh can follow a road.
  [[nodiscard]] int refinement() const;
};

/// With `field` given, that stands in for the rule's own heights.
Land load_land(Job& job, const Rule& rule, std::optional<Heightfield> field = {});

/// The input's own format where its range holds the shaped heights; else one that does.
RawFormat export_format(Job& job, const Land& land, const Heightfield& shaped);

}  // namespace wayside
