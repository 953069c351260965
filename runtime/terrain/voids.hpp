#pragma once

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

/// Replaces each NaN sample, as if a membrane were stretched over the void: no new height lies
/// below or above all those around it. False if there are only voids.
bool fill_voids(Heightfield& field);

}  // namespace wayside
