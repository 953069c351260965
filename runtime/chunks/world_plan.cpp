#include "runtime/chunks/world_plan.hpp"

#include "runtime/terrain/tile.hpp"

namespace wayside {
namespace {

Network network_of(Job& job, const Site& site) {
  const Heightfield* land = site.land ? &site.land->field : nullptr;
  std::vector<Key> outlines =
      job.cache ? job.cache->find_keys(job.memo_key("outlines")) : std::vector<Key>();
  Network network =
      plan_network(site.roads.all(), land, job.warnings, job.cache ? &outlines : nullptr,
                   [&](const char* stage) { job.end_stage(stage); });
  if (job.cache) job.cache->store_keys(job.memo_key("outlines"), std::move(outlines));
  return network;
}

}  // namespace

WorldPlan::WorldPlan(Job& job, const Rule& rule)
    : job(job), site(job, rule), network(network_of(job, site)), index(network) {
  const std::optional<Land>& land = site.land;
  const int refinement = land && land->has_mesh && !network.roads.empty() ? land->refinement() : 1;
  surfaces_.push_back({land ? &land->field : nullptr, refinement});
  if (!land) return;
  constexpr int least_cells = 16;  // of the land's own, along a chunk
  grid = {refined(land->field, refinement),
          std::clamp(refinement * least_cells / Tile::cells, 1, 8)};
}

std::size_t WorldPlan::add_surface(const Heightfield& land) {
  if (&land == surfaces_.front().land && surfaces_.front().refinement == 1) return 0;
  surfaces_.push_back({&land, 1});
  return surfaces_.size() - 1;
}

void WorldPlan::detail(const std::vector<bool>& is_required) {
  pads_ = detail_network(network, is_required);
  job.end_stage("pads");
  for (Surface& surface : surfaces_)
    surface.earthworks.emplace(surface.land, surface.refinement,
                               site.land ? site.land->tolerance : 0, pads_);
  job.end_stage("earthworks");
}

}  // namespace wayside
