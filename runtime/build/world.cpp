#include "runtime/build/world.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include "runtime/build/chunk_maker.hpp"
#include "runtime/build/chunk_writer.hpp"

namespace wayside {
namespace {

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
  const double seat = std::max(road.start(), longest.interval.from + (longest.is_deck ? -25 : 2));
  const double lane = road.preset().lanes == 1 ? 0
                                               : road.preset().half_width() *
                                                     (road.preset().drive_on_left ? -0.45 : 0.45);
  summary.drive = {road.at(seat).point(lane, 0), road.at(seat + 30).point(lane, 0)};
}

Network network_of(Job& job, const Site& site) {
  const Heightfield* land = site.land ? &site.land->field : nullptr;
  std::vector<Key> outlines =
      job.cache ? job.cache->find_keys(job.memo_key("outlines")) : std::vector<Key>();
  Network network =
      plan_network(site.roads.all(), land, job.warnings, job.cache ? &outlines : nullptr);
  if (job.cache) job.cache->store_keys(job.memo_key("outlines"), std::move(outlines));
  job.end_stage("roads");
  return network;
}

class WorldBuilder {
 public:
  WorldBuilder(Job& job, const Rule& rule)
      : job_(job),
        rule_(rule),
        site_(job, rule),
        network_(network_of(job, site_)),
        index_(network_) {}

  void build() {
    // The first shard writes the files that are not chunks.
    const std::optional<Shard>& shard = job_.options.shard;
    const bool writes_files = job_.sink.is_folder() && (!shard || shard->number == 1);
    // The road file is written meanwhile, but a town's blocks need all junctions' outlines first.
    tbb::task_group road_file;
    const auto write_roads = [&] {
      job_.sink.add_file(roads_name, write_road_file(site_.roads.all(), network_, site_.has_town));
    };
    if (writes_files && !site_.has_town) road_file.run(write_roads);

    lay_out_chunks();
    ChunkWriter writer(job_, squares_.size(),
                       job_.needs_keys()
                           ? keys_of(job_, site_, network_, index_, squares_, horizons_)
                           : std::vector<Key>(),
                       [&](std::size_t number, std::span<const float> heights) {
                         if (heightmap_) heightmap_->set_part(squares_[number], heights);
                       });
    const bool needs_all =
        writer.lacking().size() == squares_.size() || (writes_files && (shard || site_.has_town));
    prepare(needs_all ? nullptr : &writer.lacking());
    job_.end_stage("plan");

    if (writes_files && site_.has_town) road_file.run(write_roads);
    make_chunks(writer, needs_all);
    if (!writer.lacking().empty()) {
      prepare(nullptr);
      make_chunks(writer, true);
    }
    job_.end_stage("chunks");

    Summary summary{rule_.name, job_.options.seed,
                    site_.land ? site_.land->field.origin : Vec2::Zero()};
    if (heightmap_ && writes_files) {
      if (shard) shape_other_shards(*shard);
      summary.heightmap = heightmap_->write();
      job_.end_stage("heightmap");
    }
    summary.frame = site_.frame;
    find_sights(network_, summary);
    road_file.wait();
    writer.commit(summary);
  }

 private:
  void lay_out_chunks() {
    const std::optional<Land>& land = site_.land;
    if (!land) {
      squares_ = plan_chunks(network_, nullptr);
      horizons_ = horizons_of(job_, site_, network_, index_, squares_, 0, 0);
      return;
    }
    if (job_.sink.is_folder()) {
      heightmap_.emplace(job_, *land);
    } else if (!land->has_mesh) {
      job_.warn(land->rule->location_of("mesh"),
                "with `mesh = false` the terrain is only a heightmap, which a .glb cannot hold",
                "build into a folder to get it");
    }
    constexpr int least_cells = 16;  // of the land's own, along a chunk
    refinement_ = land->has_mesh && !network_.roads.empty() ? land->refinement() : 1;
    const Lattice fine = refined(land->field, refinement_);
    squares_ =
        plan_chunks(network_, &fine, std::clamp(refinement_ * least_cells / Tile::cells, 1, 8));
    const Vec2 coarsest =
        land->field.cell.cwiseMax(heightmap_ ? heightmap_->unshaped().cell : Vec2::Zero());
    horizons_ = horizons_of(job_, site_, network_, index_, squares_, coarsest.maxCoeff(),
                            fine.cell.maxCoeff());
  }

  /// Details the roads within the horizons of some chunks, or all roads.
  void prepare(const std::vector<std::size_t>* chunks) {
    std::vector<bool> is_wanted(network_.stretches.size() + network_.junctions.size(),
                                chunks == nullptr);
    for (const std::size_t chunk : chunks != nullptr ? *chunks : std::span<const std::size_t>()) {
      for (const std::uint32_t part : index_.parts_in(horizons_[chunk].roads))
        is_wanted[part] = true;
    }
    maker_.emplace(job_, site_, network_, index_, detail_network(network_, is_wanted), refinement_,
                   heightmap_ ? &*heightmap_ : nullptr);
  }

  void make_chunks(ChunkWriter& writer, bool has_all_roads) const {
    writer.make([&](std::size_t number, Scratch& scratch) {
      try {
        if (maker_->fill(squares_[number], horizons_[number], scratch)) return ChunkWriter::made;
      } catch (const Error&) {
        // It may come of the roads that are missing.
        if (has_all_roads) throw;
      }
      return has_all_roads ? ChunkWriter::made_from_afar : ChunkWriter::not_made;
    });
  }

  void shape_other_shards(const Shard& shard) {
    tbb::parallel_for(std::size_t{0}, squares_.size(), [&](std::size_t number) {
      if (shard.holds(number)) return;
      std::vector<float> heights;
      maker_->shape_heights(squares_[number], heights);
      heightmap_->set_part(squares_[number], heights);
    });
  }

  Job& job_;
  const Rule& rule_;
  const Site site_;
  Network network_;
  const NetworkIndex index_;
  int refinement_ = 1;
  std::vector<ChunkPlan> squares_;
  std::vector<Horizon> horizons_;
  std::optional<EngineHeightmap> heightmap_;
  std::optional<ChunkMaker> maker_;
};

}  // namespace

void build_world(Job& job, const Rule& rule) { WorldBuilder(job, rule).build(); }

}  // namespace wayside
