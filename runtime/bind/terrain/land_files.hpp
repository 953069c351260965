#pragma once

#include "runtime/bind/terrain/land.hpp"

namespace wayside {

/// Reads a terrain's `source` or `tiles` into the land's field, format and frame: joined, cropped,
/// without voids, and in metres on the map. False if the rule names no file.
bool read_land_files(Job& job, Kernel& kernel, RoadFiles& roads, Land& land);

}  // namespace wayside
