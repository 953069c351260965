#pragma once

#include <tbb/task_group.h>

#include "runtime/bind/job.hpp"
#include "runtime/formats/projection.hpp"
#include "runtime/formats/vector/road_file.hpp"

namespace wayside {

/// The files of a world's networks. They are read with the terrain, which may be cropped to them,
/// and put on the map after it, since it says where the map lies.
class RoadFiles {
 public:
  /// Starts to read a world's files in the background. Each method waits for that to end.
  RoadFiles(Job& job, const Rule& rule);

  /// Reads a network's file, unless it has been read.
  void add(NetworkRule network);
  /// Whether there is at least one file, and each has a coordinate system.
  bool are_all_geographic();

  /// The terrain's frame or, if it has none, one that puts the geographic roads' south-west corner
  /// at `origin`.
  MapFrame frame_for(const std::optional<MapFrame>& terrains, const Vec2& origin);
  /// The bounds, on the map, of the parts of the roads that lie in an area.
  Box2 bounds_within(const Box2& area, const MapFrame& frame);
  /// A network's roads on the map.
  RoadFile take(NetworkRule network, const MapFrame& frame);

 private:
  using Files = std::vector<std::pair<NetworkRule, RoadFile>>;

  /// Waits for the reading to end.
  Files& files();
  void read(NetworkRule network, Files& into);
  static void convert(NetworkRule network, RoadFile& file, const std::string& crs);

  Job& job_;
  Files files_;
  Diagnostics warnings_;  ///< Held back while reading, since other work adds to the job's.
  tbb::task_group reading_;
};

/// Reads any kind of road file, by its extension.
RoadFile read_roads(Job& job, const Text& name, const Location& named_at);

}  // namespace wayside
