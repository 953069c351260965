#pragma once

#include "runtime/chunks/feature.hpp"

namespace wayside {

std::unique_ptr<Feature> plan_bridges(WorldPlan& plan);

}  // namespace wayside
