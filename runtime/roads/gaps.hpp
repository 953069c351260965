#pragma once

#include "runtime/roads/road.hpp"

namespace wayside {

/// Raises a designed road's target heights to a straight line across each gap: a dip that the road
/// could not follow from either side within its grade, by more than `bridge_above` or, if it
/// corrects the terrain, `max_fill`. A slope that is merely too steep is no gap.
void span_gaps(Road& road);

/// Does the same across each run that a map calls a bridge.
void span_bridges(Road& road);

}  // namespace wayside
