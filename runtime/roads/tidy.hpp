#pragma once

// Makes of a hand-drawn layout the one that was meant. Each step keeps the index up to date.

#include "runtime/roads/road_index.hpp"

namespace wayside {

/// Where one road runs along inside another, the lesser is left out.
void merge_shared_stretches(std::vector<Road>& roads, RoadIndex& index);

/// An end that stops just short of a road is extended to it, one that just overshoots is cut back,
/// and a designed road that ends on a raised one climbs to it.
void settle_ends(std::vector<Road>& roads, RoadIndex& index);

}  // namespace wayside
