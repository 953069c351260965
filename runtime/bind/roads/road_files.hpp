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
  /// Starts to read a world's files, beside whatever comes next. Each method waits for that.
  RoadFiles(Job& job, const Rule& rule);

  /// Reads a network's file, unless it has been read.
  void add(const Rule& network);
  /// Whether there are some, and none is in map metres.
  bool are_all_geographic();

  /// The terrain's frame or, if it has none, one that puts the geographic roads' south-west corner
  /// at `origin`.
  MapFrame frame_for(const std::optional<MapFrame>& terrains, const Vec2& origin);
  /// On the map, of all that lies in an area.
  Box2 bounds_within(const Box2& area, const MapFrame& frame);
  /// A network's roads on the map.
  RoadFile take(const Rule& network, const MapFrame& frame);

 private:
  using Files = std::vector<std::pair<const Rule*, RoadFile>>;

  /// Once they have been read.
  Files& files();
  void read(const Rule& network);
  static void convert(const Rule& network, RoadFile& file, const std::string& crs);

  Job& job_;
  Files files_;
  Diagnostics warnings_;  ///< Held back while reading, since other work adds to the job's.
  tbb::task_group reading_;
};

/// Reads any kind of road file, by its extension.
RoadFile read_roads(Job& job, const Text& name, const Location& named_at);

}  // namespace wayside
