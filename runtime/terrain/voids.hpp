#pragma once

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

/// Replaces each NaN sample, as if a membrane were stretched over the void: no new height lies
/// below or above all those around it. False if there are only voids.
bool fill_voids(Heightfield& field);

/// Whether the land is surrounded by samples of exactly this height, and mostly drops to them in a
/// sheer step. That shows voids which were written as zeros; a real sea has sloping shores.
bool has_collar(const Heightfield& field, float level);

}  // namespace wayside
