#pragma once

#include <functional>

#include "runtime/formats/road_file.hpp"

namespace wayside {

/// The value of one of OpenStreetMap's keys; empty if there is none.
using Tags = std::function<std::string(const char* key)>;

/// Whether a line is to be built. A tunnel is not, and is counted in the file.
bool is_wanted(const Tags& tags, const std::vector<std::string>& classes, RoadFile& file);

/// Adds a road to the file, with all that its tags say. Values that make no sense are passed over,
/// as every reader of the map must.
void add_tagged(DrawnRoad road, const Tags& tags, RoadFile& file);

}  // namespace wayside
