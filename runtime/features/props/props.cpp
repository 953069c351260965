#include "runtime/features/props/props.hpp"

#include <fmt/format.h>

#include "runtime/chunks/road_excerpt.hpp"
#include "runtime/features/props/roadside.hpp"

namespace wayside {
namespace {

/// What a road's `along` stands beside it.
class Props {
 public:
  explicit Props(WorldPlan& plan) : plan_(plan), rules_(plan.job.program) {
    constexpr double longest = 1000;  // metres, so that no chunk's bounds grow without end
    for (const Stretch& stretch : plan.network.stretches) {
      if (stretch.is_deck) continue;
      const Road& road = plan.network.roads[stretch.road];
      const auto [from, to] = stretch.interval;
      const int count = static_cast<int>(std::ceil((to - from) / longest));
      for (int i = 0; i < count; ++i) {
        const Interval part{mix(from, to, static_cast<double>(i) / count),
                            mix(from, to, (i + 1.0) / count)};
        parts_.add(plan.grid, plan.grid.place_of(road.at(part.middle()).position),
                   {&stretch, part});
      }
    }
  }

  struct Lining {
    PropRule rule;
    ForMessages<double> length_in_all;  ///< Of all roads that have this rule.
  };
  struct Inputs {
    RoadExcerpt roads;
    std::vector<Lining> linings;  ///< One for each stretch.
    GroundExcerpt ground;
  };

  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const {
    Inputs inputs{RoadExcerpt(plan_), {}, {}};
    for (const auto& [stretch, interval] : parts_.in(square)) {
      const Road& road = plan_.network.roads[stretch->road];
      const std::optional<PropRule> rule = rules_.of(road, plan_.site.roads.rule_of(road).along());
      if (!rule) continue;
      inputs.roads.add_bare(*stretch, interval);
      inputs.linings.push_back({*rule, {plan_.site.roads.length_like(road)}});
    }
    if (inputs.linings.empty()) return std::nullopt;
    inputs.ground = {plan_, ground_for_props(square, inputs.roads.bounds())};
    return inputs;
  }

  static void mesh(const Inputs& inputs, Canvas& canvas) {
    const RoadExcerpt::Copy roads = inputs.roads.copy();
    const Earthworks& ground = canvas.earthworks(inputs.ground);
    for (std::size_t i = 0; i < inputs.linings.size(); ++i) {
      const auto& [rule, length_in_all] = inputs.linings[i];
      const Stretch& stretch = roads.network.stretches[i];
      const Road& road = roads.network.roads[stretch.road];
      const Path path = path_along(road, stretch.interval, rule.start, canvas.arena());
      Kernel kernel = kernel_at(road, stretch.interval, ground, canvas);
      kernel.bind(Input::stretch_path, path);
      kernel.bind(Input::stretch_length, path.length());
      kernel.bind(Input::stretch_width, 2 * road.preset().half_width());
      const std::size_t triangles = canvas.parts().add(kernel.get(rule.parts), rule.name);
      // A stretch is at most a kilometre long, and stands for each other kilometre of its rule.
      check_total(static_cast<double>(triangles) * length_in_all.value / 1000, rule);
    }
  }

 private:
  static void check_total(double triangles, const PropRule& rule) {
    constexpr double limit = 2e9;
    if (triangles <= limit) return;
    throw Error(
        rule.parts.location(),
        fmt::format(
            "along all its roads this makes about {:.0f} triangles, and the limit is {:.0f}",
            triangles, limit),
        "copies that `place` makes share theirs");
  }

  const WorldPlan& plan_;
  PropRules rules_;
  BySquare<std::pair<const Stretch*, Interval>> parts_;
};

}  // namespace

std::unique_ptr<Feature> plan_props(WorldPlan& plan) { return planned<Props>(plan); }

}  // namespace wayside
