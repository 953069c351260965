#pragma once

#include "runtime/bind/roads/road_files.hpp"
#include "runtime/terrain/tile.hpp"

namespace wayside {

/// A terrain rule's values.
struct Land {
  TerrainRule rule;
  Heightfield field;
  std::optional<HeightmapFormat> format;  ///< Of its file, if that is an engine's.
  std::optional<MapFrame> frame;          ///< If it lies somewhere on the Earth.
  Vec2 corner;                            ///< Its `origin`, before any crop.
  bool has_mesh = true;
  double tolerance = 0;
  double detail = 0;
  TerrainColours colours = {};
  const Material* material = nullptr;

  /// How many parts each side of a cell is split into, so that the mesh can follow a road.
  [[nodiscard]] int refinement() const;
};

/// Reads or evaluates its heights. The roads are needed for `crop = "roads"`.
Land load_land(Job& job, TerrainRule rule, RoadFiles& roads);
/// Uses the given heights instead of the rule's own.
Land land_of(Job& job, TerrainRule rule, Heightfield field);

}  // namespace wayside
