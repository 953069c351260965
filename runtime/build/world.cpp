#include "runtime/build/world.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

#include "runtime/build/chunk_writer.hpp"
#include "runtime/chunks/road_excerpt.hpp"
#include "runtime/features/all_features.hpp"
#include "runtime/features/heightmap/heightmap.hpp"
#include "runtime/formats/vector/road_file.hpp"

namespace wayside {
namespace {

/// For the views of a picture: the longest bridge or stretch, and a driver's seat before it.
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

class WorldBuilder {
 public:
  WorldBuilder(Job& job, Sink& sink, const Rule& rule)
      : job_(job), sink_(sink), rule_(rule), plan_(job, rule) {}

  void build() {
    const Site& site = plan_.site;
    // The first shard writes the files that are not chunks.
    const std::optional<Shard>& shard = job_.options.shard;
    const bool writes_files = sink_.is_folder() && (!shard || shard->number == 1);
    // The road file is written meanwhile, but a town's blocks need all junctions' outlines first.
    tbb::task_group road_file;
    const auto write_roads = [&] {
      sink_.add_file(roads_name, write_road_file(site.roads.all(), plan_.network, site.has_town));
    };
    if (writes_files && !site.has_town) road_file.run(write_roads);

    plan_all_features();
    ChunkWriter writer(job_, sink_, squares_.size(),
                       job_.needs_keys() ? keys() : std::vector<Key>(),
                       [&](std::size_t number, std::span<const float> heights) {
                         if (heightmap_ != nullptr)
                           heightmap_->steps.set_part(squares_[number], heights);
                       });
    const bool needs_all = !job_.needs_keys() || (writes_files && (shard || site.has_town));
    detail(needs_all ? nullptr : &writer.lacking());
    if (writes_files && site.has_town) road_file.run(write_roads);
    mesh_chunks(writer, needs_all);
    // What is left looked beyond its inputs, and so is made again with all roads.
    if (!writer.lacking().empty()) {
      detail(nullptr);
      mesh_chunks(writer, true);
    }

    Summary summary{rule_.name, job_.options.seed,
                    site.land ? site.land->field.origin : Vec2::Zero()};
    if (heightmap_ != nullptr && writes_files) {
      if (shard) shape_other_shards(*shard);
      summary.heightmap = heightmap_->steps.write(sink_);
      job_.end_stage("heightmap");
    }
    summary.frame = site.frame;
    find_sights(plan_.network, summary);
    road_file.wait();
    writer.commit(summary);
  }

 private:
  void plan_all_features() {
    const std::optional<Land>& land = plan_.site.land;
    features_ = plan_features(plan_);
    if (land && sink_.is_folder()) {
      auto heightmap = std::make_unique<Planned<EngineHeightmap>>(plan_);
      heightmap_ = heightmap.get();
      features_.push_back(std::move(heightmap));
    } else if (land && !land->has_mesh) {
      job_.warn(land->rule.mesh().location(),
                "with `mesh = false` the terrain is only a heightmap, which a .glb cannot hold",
                "build into a folder to get it");
    }
    squares_ = plan_.grid.squares();
    job_.end_stage("features");
  }

  /// In whole metres, near the middle of a square.
  [[nodiscard]] Vec3 origin_of(const Square& square) const {
    const Vec2 centre = square.area.center();
    const std::optional<Land>& land = plan_.site.land;
    return raised(centre, land ? land->field.height_at(centre) : 0).array().round();
  }

  std::vector<Key> keys() {
    RoadExcerpt::hash_plan(plan_);
    GroundExcerpt::hash_plan(plan_);
    std::vector<Key> keys(squares_.size());
    required_parts_.resize(squares_.size());
    tbb::parallel_for(std::size_t{0}, squares_.size(), [&](std::size_t i) {
      Dependencies dependencies(job_);
      dependencies.add(squares_[i], origin_of(squares_[i]));
      for (const auto& feature : features_) feature->list_inputs(squares_[i], dependencies);
      keys[i] = dependencies.key();
      required_parts_[i] = std::move(dependencies).required_parts();
    });
    job_.end_stage("keys");
    return keys;
  }

  /// Details the road parts that some chunks require, or all parts.
  void detail(const std::vector<std::size_t>* chunks) {
    std::vector<bool> is_required(plan_.part_count(), chunks == nullptr);
    for (const std::size_t chunk : chunks != nullptr ? *chunks : std::span<const std::size_t>()) {
      for (const std::uint32_t part : required_parts_[chunk]) is_required[part] = true;
    }
    plan_.detail(is_required);
  }

  Canvas canvas_for(const Square& square, Scratch& scratch) const {
    return {job_, scratch, fmt::format("chunk_{}_{}", square.place.x(), square.place.y()),
            origin_of(square)};
  }

  void mesh_chunks(ChunkWriter& writer, bool has_all_roads) const {
    writer.make([&](std::size_t number, Scratch& scratch) {
      try {
        Canvas canvas = canvas_for(squares_[number], scratch);
        for (const auto& feature : features_) feature->mesh(squares_[number], canvas);
        if (canvas.finish()) return ChunkWriter::made;
      } catch (const Error&) {
        // It may be only because roads are missing.
        if (has_all_roads) throw;
      }
      return has_all_roads ? ChunkWriter::made_from_afar : ChunkWriter::not_made;
    });
    job_.end_stage("chunks");
  }

  void shape_other_shards(const Shard& shard) {
    tbb::parallel_for(std::size_t{0}, squares_.size(), [&](std::size_t number) {
      if (shard.holds(number)) return;
      Scratch scratch;
      Canvas canvas = canvas_for(squares_[number], scratch);
      heightmap_->mesh(squares_[number], canvas);
      heightmap_->steps.set_part(squares_[number], scratch.heights);
    });
  }

  Job& job_;
  Sink& sink_;
  const Rule& rule_;
  WorldPlan plan_;
  std::vector<std::unique_ptr<Feature>> features_;
  Planned<EngineHeightmap>* heightmap_ = nullptr;  ///< Among those, if the build writes one.
  std::vector<Square> squares_;
  std::vector<std::vector<std::uint32_t>> required_parts_;  ///< Of each square, if there are keys.
};

}  // namespace

void build_world(Job& job, Sink& sink, const Rule& rule) { WorldBuilder(job, sink, rule).build(); }

}  // namespace wayside
