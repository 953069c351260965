#pragma once

#include "runtime/chunks/feature.hpp"

namespace wayside {

/// Plans every feature of a world. A chunk has their meshes in this order.
std::vector<std::unique_ptr<Feature>> plan_features(WorldPlan& plan);

}  // namespace wayside
