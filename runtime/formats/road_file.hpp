#pragma once

#include "runtime/roads/network.hpp"

namespace wayside {

/// Throws a `Fault` that points into the file and names the road. Keys that it does not know are
/// passed over, with a warning if one looks like a slip.
std::vector<DrawnRoad> read_road_file(const Source& source, Diagnostics& warnings);

/// The roads as they were drawn, which build the same again, and beside them what was built.
std::string write_road_file(std::span<const RoadSource> sources, const Network& network,
                            bool with_blocks);

}  // namespace wayside
