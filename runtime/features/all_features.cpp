#include "runtime/features/all_features.hpp"

#include "runtime/features/bridges/bridges.hpp"
#include "runtime/features/junctions/junctions.hpp"
#include "runtime/features/paving/paving.hpp"
#include "runtime/features/props/props.hpp"
#include "runtime/features/scatter/scatter.hpp"
#include "runtime/features/street_field/street_field.hpp"
#include "runtime/features/terrain/terrain.hpp"

namespace wayside {

std::vector<std::unique_ptr<Feature>> plan_features(WorldPlan& plan) {
  constexpr std::array planners = {
      plan_terrain, plan_scatter, plan_paving,       plan_junctions,
      plan_bridges, plan_props,   plan_street_field,
  };
  std::vector<std::unique_ptr<Feature>> features;
  for (const auto planner : planners) features.push_back(planner(plan));
  return features;
}

}  // namespace wayside
