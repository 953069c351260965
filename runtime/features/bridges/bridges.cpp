#include "runtime/features/bridges/bridges.hpp"

#include "runtime/chunks/road_excerpt.hpp"
#include "runtime/features/bridges/span.hpp"
#include "runtime/roads/stretch_mesh.hpp"

namespace wayside {
namespace {

/// Spans between junctions, with their paving. Each is whole in the square of its middle.
class Bridges {
 public:
  explicit Bridges(WorldPlan& plan) : plan_(plan) {
    for (const Stretch& stretch : plan.network.stretches) {
      if (!stretch.is_deck) continue;
      const Vec2 middle = plan.network.roads[stretch.road].at(stretch.interval.middle()).position;
      spans_.add(plan.grid, plan.grid.place_of(middle), &stretch);
    }
  }

  struct Bridge {
    RoadExcerpt deck;
    RoadExcerpt neighbours;  ///< Whose traffic it must keep clear of.
    Carrier carrier;
  };
  struct Inputs {
    std::vector<Bridge> bridges;
    std::optional<BridgeRule> specimen;  ///< If given, it stands in for the roads' own styles.
    GroundExcerpt ground;
  };

  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const {
    if (spans_.in(square).empty()) return std::nullopt;
    Inputs inputs{{}, plan_.site.bridge, {}};
    Box2 all;
    for (const Stretch* span : spans_.in(square)) {
      const Road& road = plan_.network.roads[span->road];
      RoadExcerpt deck(plan_);
      deck.add_painted(*span, span->interval);
      const Box2 bounds = deck.bounds();
      all.extend(bounds);
      inputs.bridges.push_back({std::move(deck),
                                {plan_, traffic_area(bounds), span},
                                {plan_.site.roads.rule_of(road), road.start()}});
    }
    inputs.ground = {plan_, ground_for_bridges(square, all)};
    return inputs;
  }

  static void mesh(const Inputs& inputs, Canvas& canvas) {
    const Earthworks& ground = canvas.earthworks(inputs.ground);
    for (const Bridge& bridge : inputs.bridges) {
      mesh_one(bridge, inputs.specimen, ground, canvas);
      canvas.parts().recycle();
    }
  }

 private:
  static void mesh_one(const Bridge& bridge, const std::optional<BridgeRule>& specimen,
                       const Earthworks& ground, Canvas& canvas) {
    const RoadExcerpt::Copy deck = bridge.deck.copy();
    const Stretch& stretch = deck.network.stretches.front();
    const Road& road = deck.network.roads.front();
    Arena& arena = canvas.arena();
    const Path path = deck_path(road, stretch.interval, bridge.carrier, arena);
    const List edges = make_list(arena, 2, [&](std::size_t i) {
      return (i == 0 ? path : path.reversed(arena))
          .moved(road.preset().outer_half_width(), 0, arena);
    });
    thread_local MeshSet paving;
    paving.reset(path.points().front().position.array().round());
    add_stretch(deck.network, stretch, stretch.interval, ground, paving);

    Kernel kernel =
        kernel_for({road, stretch.interval, path, edges, paving.meshes(), stretch.is_over_road},
                   bridge.carrier, ground, canvas);
    const Traffic traffic = traffic_on(bridge.neighbours.copy().network,
                                       traffic_area(bounds_of(road, stretch.interval)));
    build_style(specimen ? *specimen : kernel.get(bridge.carrier.road.bridge()), kernel,
                bridge.carrier, traffic, canvas);
  }

  const WorldPlan& plan_;
  BySquare<const Stretch*> spans_;
};

}  // namespace

std::unique_ptr<Feature> plan_bridges(WorldPlan& plan) { return planned<Bridges>(plan); }

}  // namespace wayside
