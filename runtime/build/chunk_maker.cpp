#include "runtime/build/chunk_maker.hpp"

#include <fmt/format.h>

#include "runtime/build/roadside.hpp"
#include "runtime/roads/junction_mesh.hpp"
#include "runtime/roads/stretch_mesh.hpp"

namespace wayside {
namespace {

/// The ground as rules see it, which notes whether they look beyond a horizon.
class WatchedGround final : public Ground {
 public:
  WatchedGround(const Ground& ground, const Horizon& horizon)
      : ground_(ground), horizon_(horizon) {}

  [[nodiscard]] double height_at(const Vec2& point) const override {
    is_within &= horizon_.ground.contains(point);
    return ground_.height_at(point);
  }
  [[nodiscard]] double tolerance() const override { return ground_.tolerance(); }
  [[nodiscard]] double distance_to_road_below(const Vec3& point, double reach) const override {
    constexpr double pad_overhang = 20;  // metres beyond its road's bounds
    const double distance = ground_.distance_to_road_below(point, reach);
    is_within &= horizon_.roads.contains(box_around(xy(point), distance + pad_overhang));
    return distance;
  }

  mutable bool is_within = true;

 private:
  const Ground& ground_;
  const Horizon& horizon_;
};

}  // namespace

ChunkMaker::ChunkMaker(const Job& job, const Site& site, const Network& network,
                       const NetworkIndex& index, std::vector<Pad> pads, int refinement,
                       const EngineHeightmap* heightmap)
    : job_(job),
      site_(site),
      network_(network),
      index_(index),
      heightmap_(heightmap),
      pads_(std::move(pads)),
      earthworks_(site.land ? &site.land->field : nullptr, refinement,
                  site.land ? site.land->tolerance : 0, pads_) {
  if (heightmap != nullptr && (refinement > 1 || &heightmap->unshaped() != &site.land->field))
    heightmaps_earthworks_.emplace(&heightmap->unshaped(), 1, site.land->tolerance, pads_);
  for (const ScatterRule scatter : site.scatters)
    scatters_.push_back({job, *scatter, earthworks_.lattice().bounds(), scatters_});
}

void ChunkMaker::shape_heights(const ChunkPlan& square, std::vector<float>& heights) const {
  heightmap_->shape_part(square, heightmaps_earthworks_ ? *heightmaps_earthworks_ : earthworks_,
                         heights);
}

void ChunkMaker::add_terrain(const ChunkPlan& square, const Ground& ground,
                             Scratch& scratch) const {
  const Land& land = *site_.land;
  const bool needs_tiles = land.has_mesh || !scatters_.empty();
  const bool has_heights_in_tile = heightmap_ != nullptr && needs_tiles && !heightmaps_earthworks_;
  if (heightmap_ != nullptr && !has_heights_in_tile) shape_heights(square, scratch.heights);
  if (!needs_tiles) return;
  thread_local Tile tile;
  for (const Eigen::Vector2i& place : square.tiles) {
    tile.shape(earthworks_, place.x(), place.y());
    if (has_heights_in_tile) heightmap_->copy_part(square, tile, scratch.heights);
    tile.simplify(land.has_mesh ? land.tolerance : 0);
    if (land.has_mesh)
      tile.add_to(scratch.meshes[{"terrain", land.rule->name, land.material}], land.colours);
    for (const Scatter& scatter : scatters_)
      scatter.plant(tile.area(), tile, earthworks_, ground, scratch);
  }
}

bool ChunkMaker::fill(const ChunkPlan& square, const Horizon& horizon, Scratch& scratch) const {
  const Vec2 centre = square.area.center();
  const Vec3 origin =
      raised(centre, site_.land ? site_.land->field.height_at(centre) : 0).array().round();
  scratch.chunk.reset(fmt::format("chunk_{}_{}", square.column, square.row), origin);
  scratch.meshes.reset(origin);
  const WatchedGround ground(earthworks_, horizon);
  if (site_.land) add_terrain(square, ground, scratch);

  PartWriter writer(job_, scratch);
  Roadside roadside(job_, site_, network_, index_, earthworks_, ground, scratch, writer);
  for (const auto& [stretch, interval] : square.paving)
    add_stretch(network_, *stretch, interval, earthworks_, scratch.meshes);
  for (const Junction* junction : square.junctions) {
    add_junction(*junction, network_.roads, earthworks_, scratch.meshes);
    roadside.add_junction(*junction);
  }
  for (const Stretch* span : square.spans) {
    roadside.add_bridge(*span);
    writer.recycle();
  }
  for (const auto& [stretch, interval] : square.props)
    roadside.add_props(network_.roads[stretch->road], interval);
  for (const FieldMark& mark : site_.field_marks) {
    if (square.area.contains(mark.position)) add_field_mark(mark, ground, scratch.meshes);
  }
  writer.finish(earthworks_);
  return ground.is_within;
}

}  // namespace wayside
