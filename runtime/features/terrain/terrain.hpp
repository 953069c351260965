#pragma once

#include "runtime/chunks/feature.hpp"

namespace wayside {

std::unique_ptr<Feature> plan_terrain(WorldPlan& plan);

}  // namespace wayside
