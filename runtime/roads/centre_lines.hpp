#pragma once

#include <span>

#include "runtime/roads/road.hpp"

namespace wayside {

/// Turns drawn points into smooth, evenly sampled roads. Like roads that meet end to end become
/// one. A corner is rounded as widely as leaves its point paved.
std::vector<Road> trace_centre_lines(std::span<const RoadSource> sources);

}  // namespace wayside
