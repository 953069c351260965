#pragma once

// Makes of a hand-drawn layout the one that was meant.

#include "runtime/roads/road.hpp"

namespace wayside {

/// Where one road runs along inside another, the lesser is left out.
void merge_shared_stretches(std::vector<Road>& roads);

/// An end that stops just short of a road is extended to it, one that just overshoots is cut back,
/// and a designed road that ends on a raised one climbs to it.
void settle_ends(std::vector<Road>& roads);

}  // namespace wayside
