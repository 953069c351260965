#include "runtime/chunks/ground_excerpt.hpp"

#include <tbb/parallel_for.h>

#include "runtime/terrain/regrid.hpp"

namespace wayside {
namespace {

constexpr int block = 8;             // samples along a square of land that is hashed as one
constexpr double pad_overhang = 20;  // metres that a pad may reach beyond its road's bounds

Eigen::Array2i blocks_in(const Lattice& land) {
  return (Eigen::Array2i(land.columns, land.rows) + block - 1) / block;
}

Key hash_of_land(const Heightfield& land, std::span<const Key> blocks, const Box2& area) {
  const Lattice part = samples_around(land, area);
  const Eigen::Array2i first = land.in_cells(part.origin).array().round().cast<int>();
  const Eigen::Array2i from = first / block;
  const Eigen::Array2i to = (first + Eigen::Array2i(part.columns, part.rows) - 1) / block;
  Digest digest(land.origin, land.cell, land.columns, land.rows);
  const int width = to.x() - from.x() + 1;
  for (int row = from.y(); row <= to.y(); ++row) {
    const int start = row * blocks_in(land).x() + from.x();
    digest.add(blocks.subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(width)));
  }
  return digest.key();
}

}  // namespace

GroundExcerpt::GroundExcerpt(const WorldPlan& plan, const Box2& area, std::size_t surface)
    : plan_(&plan),
      surface_(surface),
      area_(area),
      bounds_(Earthworks::bounds_for(area, plan.surface(surface).land,
                                     plan.surface(surface).refinement)) {}

void GroundExcerpt::reach_nearest_roads() {
  // No place in a cell is further from its nearest road than the middle is, plus the way to that.
  constexpr int across = 8;
  constexpr double everywhere = 1e10;
  const Vec2 cell = area_.sizes() / across;
  for (int place = 0; place < across * across; ++place) {
    const int row = place / across;
    const Vec2 middle = area_.min() + cell.cwiseProduct(Vec2(place % across + 0.5, row + 0.5));
    bounds_.paving.extend(box_around(
        middle, std::min(everywhere, plan_->index.way_to_road(middle) + cell.norm() + 10)));
  }
}

Earthworks GroundExcerpt::earthworks(bool& has_strayed) const {
  return plan_->surface(surface_).earthworks.value().within(bounds_, has_strayed);
}

void GroundExcerpt::list_in(Dependencies& dependencies) const {
  Key roads = 0;
  for (const std::uint32_t part : plan_->index.parts_in(grown(bounds_.paving, pad_overhang))) {
    roads = mix_keys(roads, plan_->hashes.parts[part]);
    dependencies.require_part(part);
  }
  dependencies.add(area_, roads);
  const std::optional<Land>& land = plan_->site.land;
  if (!land) return;
  // Any other surface is resampled from the land, and reads a little further.
  const auto& [grid, refinement, earthworks] = plan_->surface(surface_);
  dependencies.add(grid->cell, refinement, land->tolerance,
                   hash_of_land(land->field, plan_->hashes.land_blocks,
                                grown(bounds_.land, land->field.cell.maxCoeff())));
}

void GroundExcerpt::hash_plan(WorldPlan& plan) {
  if (!plan.site.land) return;
  const Heightfield& land = plan.site.land->field;
  const Eigen::Array2i count = blocks_in(land);
  std::vector<Key>& blocks = plan.hashes.land_blocks;
  blocks.resize(static_cast<std::size_t>(count.prod()));
  tbb::parallel_for(0, count.prod(), [&](int number) {
    const int west = number % count.x() * block;
    const int south = number / count.x() * block;
    Eigen::Array<float, block, block> samples = decltype(samples)::Zero();
    for (int row = south; row < std::min(south + block, land.rows); ++row)
      std::copy_n(&land.heights[land.index(west, row)], std::min(block, land.columns - west),
                  &samples(0, row - south));
    blocks[static_cast<std::size_t>(number)] = Digest(samples).key();
  });
}

}  // namespace wayside
