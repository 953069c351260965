#pragma once

#include "runtime/roads/network.hpp"

namespace wayside {

/// The pieces of ground that roads enclose, each anticlockwise along the back of the sidewalks.
/// One that a road passes over or under is left out.
std::vector<std::vector<Vec3>> find_blocks(const Network& network);

}  // namespace wayside
