#pragma once

#include "runtime/roads/road_index.hpp"

namespace wayside {

/// A map's roads are lines, and our widths are guesses, so carriageways and the legs of hairpins
/// that are apart in life may touch. This eases them sideways, by less than leaves each drawn line
/// paved, where that is enough to part them. It keeps the index up to date.
void make_room(std::vector<Road>& roads, RoadIndex& index);

}  // namespace wayside
