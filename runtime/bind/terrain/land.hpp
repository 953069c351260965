#pragma once

#include "runtime/bind/roads/road_files.hpp"
#include "runtime/terrain/tile.hpp"

namespace wayside {

/// A terrain rule's values.
struct Land {
  const Rule* rule = nullptr;
  Heightfield field;
  std::optional<HeightmapFormat> format;  ///< Of its file, if that is an engine's.
  std::optional<MapFrame> frame;          ///< If it lies somewhere on the Earth.
  Vec2 corner;                            ///< Its `origin`, which a crop may leave behind.
  bool has_mesh = true;
  double tolerance = 0;
  double detail = 0;
  TerrainColours colours = {};
  const Material* material = nullptr;

  /// Into how many a cell is split each way, so that the mesh can follow a road.
  [[nodiscard]] int refinement() const;
};

/// The roads are those that it may be cropped to.
Land load_land(Job& job, const Rule& rule, RoadFiles& roads);
/// With heights that stand in for the rule's own.
Land land_of(Job& job, const Rule& rule, Heightfield field);

}  // namespace wayside
