#pragma once

#include "runtime/roads/junction_surface.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// Pads that between them lie under all paving and sidewalks.
std::vector<Pad> lay_pads(const Network& network, std::span<const JunctionSurface> surfaces);

}  // namespace wayside
