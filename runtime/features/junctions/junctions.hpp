#pragma once

#include "runtime/chunks/feature.hpp"

namespace wayside {

std::unique_ptr<Feature> plan_junctions(WorldPlan& plan);

}  // namespace wayside
