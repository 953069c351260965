#pragma once

#include "runtime/roads/network.hpp"

namespace wayside {

// Pads that between them lie under all of a part's paving and sidewalks.

std::vector<Pad> pads_under(const Stretch& stretch, const Road& road);
std::vector<Pad> pads_under(const Junction& junction, const JunctionSurface& surface,
                            std::span<const Road> roads);

}  // namespace wayside
