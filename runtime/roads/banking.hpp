#pragma once

#include "runtime/roads/junction_surface.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// Leans roads into their bends, levels them on bridges, and near a junction tilts them with it.
void bank_roads(Network& network);

}  // namespace wayside
