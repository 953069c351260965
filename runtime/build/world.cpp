#include "runtime/build/world.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include "runtime/build/chunk_plan.hpp"
#include "runtime/build/roadside.hpp"
#include "runtime/build/scatter.hpp"
#include "runtime/formats/road_file.hpp"
#include "runtime/roads/junction_mesh.hpp"
#include "runtime/roads/stretch_mesh.hpp"

namespace wayside {
namespace {

/// All that is settled before the first chunk, and only read after.
struct Plan {
  const Site& site;
  const Network& network;
  const Earthworks& earthworks;
  TrafficIndex traffic{network};
  std::vector<Scatter> scatters = {};
};

void add_terrain(const Plan& plan, const Land& land, const Eigen::Vector2i& place, Workbench& bench,
                 Heightfield* shaped) {
  if (!land.has_mesh && plan.scatters.empty() && shaped == nullptr) return;
  thread_local Tile tile;
  tile.shape(plan.earthworks, place.x(), place.y());
  if (shaped != nullptr) tile.copy_to(*shaped);
  if (land.has_mesh || !plan.scatters.empty()) tile.simplify(land.has_mesh ? land.tolerance : 0);
  if (land.has_mesh)
    tile.add_to(bench.meshes[{"terrain", land.rule->name, land.material}], land.colours);
  for (const Scatter& scatter : plan.scatters)
    scatter.plant(tile.area(), tile, plan.earthworks, bench);
}

void fill_chunk(const Job& job, const Plan& plan, const ChunkPlan& square, Workbench& bench,
                Heightfield* shaped) {
  const std::optional<Land>& land = plan.site.land;
  const Vec2 centre = square.area.center();
  const Vec3 origin = raised(centre, land ? land->field.height_at(centre) : 0).array().round();
  bench.chunk.reset(fmt::format("chunk_{}_{}", square.column, square.row), origin);
  bench.meshes.reset(origin);
  for (const Eigen::Vector2i& tile : square.tiles) add_terrain(plan, *land, tile, bench, shaped);

  const Network& network = plan.network;
  PartWriter writer(job, bench);
  Roadside roadside(job, plan.site, network, plan.earthworks, plan.traffic, bench, writer);
  for (const auto& [stretch, interval] : square.paving)
    add_stretch(network, *stretch, interval, plan.earthworks, bench.meshes);
  for (const Junction* junction : square.junctions) {
    add_junction(*junction, network.roads, plan.earthworks, bench.meshes);
    roadside.add_junction(*junction);
  }
  for (const Stretch* span : square.spans) {
    roadside.add_bridge(*span);
    writer.recycle();
  }
  for (const auto& [stretch, interval] : square.props)
    roadside.add_props(network.roads[stretch->road], interval);
  for (const FieldMark& mark : plan.site.field_marks) {
    if (square.area.contains(mark.position)) add_field_mark(mark, plan.earthworks, bench.meshes);
  }
  writer.finish();
}

/// For a heightmap that is coarser than the mesh, and so must be shaped on its own.
void shape_whole(const Land& land, std::span<const Pad> pads, Heightfield& shaped) {
  const Earthworks earthworks(&land.field, 1, land.tolerance, pads);
  const std::vector<ChunkPlan> squares = plan_chunks({}, &shaped);
  tbb::parallel_for(std::size_t{0}, squares.size(), [&](std::size_t i) {
    thread_local Tile tile;
    tile.shape(earthworks, squares[i].column, squares[i].row);
    tile.copy_to(shaped);
  });
}

void find_sights(const Network& network, Summary& summary) {
  if (network.stretches.empty()) return;
  const Stretch& longest = *std::ranges::max_element(
      network.stretches, {},
      [](const Stretch& stretch) { return std::pair(stretch.is_deck, stretch.interval.length()); });
  const Road& road = network.roads[longest.road];
  if (longest.is_deck) {
    for (const Station& station : road.between(longest.interval)) {
      summary.focus.extend(station.point(0, longest.interval.length() / 4))
          .extend(raised(station.position, station.ground));
    }
  }
  const double seat = std::max(0.0, longest.interval.from + (longest.is_deck ? -25 : 2));
  const double lane = road.preset().lanes == 1 ? 0
                                               : road.preset().half_width() *
                                                     (road.preset().drive_on_left ? -0.45 : 0.45);
  summary.drive = {road.at(seat).point(lane, 0), road.at(seat + 30).point(lane, 0)};
}

}  // namespace

void build_world(Job& job, const Rule& rule) {
  const Site site(job, rule);
  const Land* land = site.land ? &*site.land : nullptr;
  const Heightfield* field = land != nullptr ? &land->field : nullptr;

  const Network network = plan_network(site.roads.all(), field, job.warnings);
  job.end_stage("roads");

  const int refinement =
      land != nullptr && land->has_mesh && !network.pads.empty() ? land->refinement() : 1;
  const Earthworks earthworks(field, refinement, land != nullptr ? land->tolerance : 0,
                              network.pads);
  Plan plan{site, network, earthworks};
  for (const Rule* scatter : site.scatters)
    plan.scatters.emplace_back(job, *scatter, earthworks.lattice().bounds());
  constexpr int least_cells = 16;  // of the land's own, along a chunk
  const std::vector<ChunkPlan> squares =
      plan_chunks(network, land != nullptr ? &earthworks.lattice() : nullptr,
                  std::clamp(refinement * least_cells / Tile::cells, 1, 8));
  job.end_stage("plan");

  Sink& output = job.sink;
  const bool has_heightmap = land != nullptr && output.is_folder();
  if (land != nullptr && !land->has_mesh && !has_heightmap) {
    job.warn(land->rule->location_of("mesh"),
             "with `mesh = false` the terrain is only a heightmap, which a .glb cannot hold",
             "build into a folder to get it");
  }
  Heightfield shaped;
  if (has_heightmap) shaped = {*field, std::vector<float>(field->size())};
  tbb::parallel_invoke(
      [&] {
        if (output.is_folder())
          output.add_file(roads_name, write_road_file(site.roads.all(), network, site.has_town));
      },
      [&] {
        job.write_chunks(squares.size(), [&](std::size_t number, Workbench& bench) {
          fill_chunk(job, plan, squares[number], bench,
                     has_heightmap && refinement == 1 ? &shaped : nullptr);
        });
      });
  job.end_stage("chunks");

  Summary summary{rule.name, job.options.seed, field != nullptr ? field->origin : Vec2::Zero()};
  if (has_heightmap) {
    if (refinement > 1) shape_whole(*land, network.pads, shaped);
    const HeightmapFormat format = export_format(job, *land, shaped);
    summary.heightmap = {shaped, format};
    output.add_file(format.file_name(), write_heightmap(shaped, format));
    job.end_stage("heightmap");
  }
  summary.frame = site.frame;
  find_sights(network, summary);
  job.commit(summary);
}

}  // namespace wayside
