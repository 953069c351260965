#pragma once

#include "runtime/roads/network.hpp"

namespace wayside {

struct RoadFile {
  std::vector<DrawnRoad> roads = {};
  std::string crs = {};     ///< Of the points; empty for map metres.
  std::size_t tunnels = 0;  ///< How many were left out.
};

/// Reads our own JSON, GeoJSON or Overpass's JSON. Throws an `Error` that points into the file and
/// names the road. Of lines that have a `highway`, only the `classes` are taken.
RoadFile read_road_file(const Source& source, const std::vector<std::string>& classes,
                        Diagnostics& warnings);

bool is_osm_file(const std::filesystem::path& file);
/// The ways whose `highway` is one of the `classes`. A way is cut where the file lacks a node.
RoadFile read_osm_file(const std::filesystem::path& file, const std::vector<std::string>& classes,
                       const Location& named_at, Sources& sources, Diagnostics& warnings);

/// The text of `roads.json`: the input roads, from which the same network can be built again, and
/// the junctions, spans and stretches that were built.
std::string write_road_file(std::span<const RoadSource> sources, const Network& network,
                            bool with_blocks);

}  // namespace wayside
