#include "runtime/features/paving/paving.hpp"

#include "runtime/chunks/road_excerpt.hpp"
#include "runtime/roads/stretch_mesh.hpp"

namespace wayside {
namespace {

/// Roads on the ground between junctions, with their borders and paint.
class Paving {
 public:
  explicit Paving(WorldPlan& plan) : plan_(plan) {
    for (const Stretch& stretch : plan.network.stretches) {
      if (!stretch.is_deck) share_out(stretch, plan.network.roads[stretch.road], plan.grid);
    }
  }

  struct Inputs {
    RoadExcerpt roads;
    GroundExcerpt ground;
  };

  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const {
    if (parts_.in(square).empty()) return std::nullopt;
    RoadExcerpt roads(plan_);
    for (const auto& [stretch, interval] : parts_.in(square)) roads.add_painted(*stretch, interval);
    const GroundExcerpt ground(plan_, roads.bounds());
    return Inputs{std::move(roads), ground};
  }

  static void mesh(const Inputs& inputs, Canvas& canvas) {
    const RoadExcerpt::Copy roads = inputs.roads.copy();
    const Earthworks& earthworks = canvas.earthworks(inputs.ground);
    for (const Stretch& stretch : roads.network.stretches)
      add_stretch(roads.network, stretch, stretch.interval, earthworks, canvas.meshes());
  }

 private:
  /// Cuts only at the road's own stations, and not close to the stretch's ends.
  void share_out(const Stretch& stretch, const Road& road, ChunkGrid& grid) {
    Interval rest = stretch.interval;
    Eigen::Vector2i place = grid.place_of(road.at(rest.from).position);
    for (std::size_t i = road.segment_at(rest.from) + 1;
         road.stations[i].distance < rest.to - station_step; ++i) {
      const Station& station = road.stations[i];
      if (grid.place_of(station.position) == place || station.distance < rest.from + station_step)
        continue;
      parts_.add(grid, place, {&stretch, {rest.from, station.distance}});
      place = grid.place_of(station.position);
      rest.from = station.distance;
    }
    parts_.add(grid, place, {&stretch, rest});
  }

  const WorldPlan& plan_;
  BySquare<std::pair<const Stretch*, Interval>> parts_;
};

}  // namespace

std::unique_ptr<Feature> plan_paving(WorldPlan& plan) { return planned<Paving>(plan); }

}  // namespace wayside
