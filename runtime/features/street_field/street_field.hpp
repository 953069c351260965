#pragma once

#include "runtime/chunks/feature.hpp"

namespace wayside {

std::unique_ptr<Feature> plan_street_field(WorldPlan& plan);

}  // namespace wayside
