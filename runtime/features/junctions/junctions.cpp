#include "runtime/features/junctions/junctions.hpp"

#include <set>
#include <utility>

#include "runtime/chunks/road_excerpt.hpp"
#include "runtime/features/bridges/span.hpp"
#include "runtime/roads/junction_mesh.hpp"
#include "runtime/roads/kerb_edge.hpp"

namespace wayside {
namespace {

/// Junctions' paving, the props at their arms, and what carries those in the air. Each is whole in
/// the square of its middle.
class Junctions {
 public:
  explicit Junctions(WorldPlan& plan) : plan_(plan), prop_rules_(plan.job.program) {
    const Network& network = plan.network;
    for (std::size_t i = 0; i < network.junctions.size(); ++i)
      numbers_.add(plan.grid, plan.grid.place_of(xy(network.junctions[i].centre)), i);
  }

  struct RoadRules {
    std::optional<PropRule> props;
    std::optional<Carrier> carrier;  ///< Only if it enters a junction in the air.
  };
  struct Inputs {
    RoadExcerpt roads;
    std::vector<RoadRules> rules;         ///< For each of those roads.
    std::vector<RoadExcerpt> neighbours;  ///< For each junction in the air: the roads around it.
    GroundExcerpt ground;
  };

  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const {
    if (numbers_.in(square).empty()) return std::nullopt;
    const Network& network = plan_.network;
    Inputs inputs{RoadExcerpt(plan_), {}, {}, {}};
    std::set<std::uint32_t> carried;
    Box2 ground;
    for (const std::size_t number : numbers_.in(square)) {
      const Junction& junction = network.junctions[number];
      inputs.roads.add_part(static_cast<std::uint32_t>(network.stretches.size() + number));
      const Box2 bounds = bounds_of(junction, network.roads);
      ground.extend((junction.is_deck ? ground_for_bridges : ground_for_props)(square, bounds));
      if (!junction.is_deck) continue;
      inputs.neighbours.emplace_back(plan_, traffic_area(bounds));
      for (const Piece& piece : junction.pieces) carried.insert(piece.road);
    }
    for (const std::uint32_t number : inputs.roads.road_numbers()) {
      const Road& road = network.roads[number];
      const RoadRule rule = plan_.site.roads.rule_of(road);
      inputs.rules.push_back({prop_rules_.of(road, rule.at_junctions()), {}});
      if (carried.contains(number)) inputs.rules.back().carrier = {rule, road.start()};
    }
    inputs.ground = {plan_, ground};
    return inputs;
  }

  static void mesh(const Inputs& inputs, Canvas& canvas) {
    const RoadExcerpt::Copy copy = inputs.roads.copy();
    const Mesher mesher{copy.network.roads, inputs.rules, canvas.earthworks(inputs.ground), canvas};
    auto neighbours = inputs.neighbours.begin();
    for (const Junction& junction : copy.junctions) {
      add_junction(junction, mesher.roads, mesher.ground, canvas.meshes());
      if (junction.is_deck) {
        mesher.carry(junction, *neighbours++);
      } else {
        for (const Arm& arm : junction.arms) mesher.add_props(junction, arm);
      }
    }
  }

 private:
  struct Mesher {
    std::span<const Road> roads;
    std::span<const RoadRules> rules;
    const Earthworks& ground;
    Canvas& canvas;

    void add_props(const Junction& junction, const Arm& arm) const {
      constexpr double arm_length = 10;  // metres
      const std::optional<PropRule>& rule = rules[arm.road].props;
      if (!rule) return;
      const Road& road = roads[arm.road];
      const Interval interval = arm.approach(road, arm_length);
      const Path path = path_along(road, interval, rule->start, canvas.arena());
      Kernel kernel = kernel_at(road, interval, ground, canvas);
      kernel.bind(Input::arm_path, arm.leads_on ? path.reversed(canvas.arena()) : path);
      kernel.bind(Input::arm_width, 2 * road.preset().half_width());
      kernel.bind(Input::arm_count, static_cast<double>(junction.arms.size()));
      kernel.bind(Input::arm_gives_way, arm.gives_way);
      canvas.parts().add(kernel.get(rule->parts), rule->name);
    }

    [[nodiscard]] Path edge_of(const Kerb& kerb, const Junction& junction) const {
      const std::vector<EdgePoint> edge = edge_along(kerb, junction, roads);
      return Path::of(edge.size(), canvas.arena(), [&](std::size_t i) {
        const Vec3 position = edge[i].outer_side();
        return Point{position, -right_of(xy(edge[i].outward).normalized()), edge[i].distance,
                     position.z()};
      });
    }

    /// Each road's piece is a span with its own piers. The first brings all the junction's edges.
    void carry(const Junction& junction, const RoadExcerpt& neighbours) const {
      List edges = make_list(canvas.arena(), static_cast<double>(junction.kerbs.size()),
                             [&](std::size_t i) { return edge_of(junction.kerbs[i], junction); });
      const Traffic traffic =
          traffic_on(neighbours.copy().network, traffic_area(bounds_of(junction, roads)));
      for (const auto& [number, interval] : ranked_pieces(junction, roads)) {
        const Carrier& carrier = rules[number].carrier.value();
        const Path path = deck_path(roads[number], interval, carrier, canvas.arena());
        Kernel kernel = kernel_for({roads[number], interval, path, std::exchange(edges, {})},
                                   carrier, ground, canvas);
        build_style(kernel.get(carrier.road.junction_bridge()), kernel, carrier, traffic, canvas);
      }
    }
  };

  const WorldPlan& plan_;
  PropRules prop_rules_;
  BySquare<std::size_t> numbers_;
};

}  // namespace

std::unique_ptr<Feature> plan_junctions(WorldPlan& plan) { return planned<Junctions>(plan); }

}  // namespace wayside
