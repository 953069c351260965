#pragma once

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

/// Replaces each NaN sample, as if a membrane were stretched over the void: no new height lies
/// below or above all those around it. False if there are only voids.
bool fill_voids(Heightfield& field);

/// Whether the land is set in a border of exactly this height, and mostly meets it in a sheer step,
/// as it does where voids were written as zeros. A sea has shores that slope.
bool has_collar(const Heightfield& field, float level);

}  // namespace wayside
