#include "runtime/roads/banking.hpp"

#include <tbb/parallel_for.h>

namespace wayside {
namespace {

constexpr double full_bank_radius = 120;  // metres; gentler bends lean less
/// The length over which a road changes its bank. A wide one needs longer, or it would twist.
double transition_of(const Road& road) { return std::max(20.0, 5 * road.preset().half_width()); }

void lean_into_bends(Road& road) {
  std::vector<Station>& stations = road.stations;
  if (road.preset().banking == 0) return;
  std::vector<double> banks(stations.size());
  for (std::size_t i = 1; i + 1 < stations.size(); ++i) {
    const double curvature = cross(stations[i - 1].heading, stations[i + 1].heading) /
                             (stations[i + 1].distance - stations[i - 1].distance);
    banks[i] = std::clamp(curvature * full_bank_radius, -1.0, 1.0) * road.preset().banking;
  }
  smooth_along(road, transition_of(road) / 2, banks);
  for (std::size_t i = 0; i < stations.size(); ++i) stations[i].bank = banks[i];
}

/// Calls `visit(station, nearness)` for the stations in an interval and a transition beyond it.
template <class Visit>
void around(Road& road, const Interval& interval, const Visit& visit) {
  const double transition = transition_of(road);
  const std::size_t last = road.segment_at(interval.to + transition) + 1;
  for (std::size_t i = road.segment_at(interval.from - transition); i <= last; ++i) {
    const double distance = road.stations[i].distance;
    visit(i,
          smoothstep(1 - std::max(interval.from - distance, distance - interval.to) / transition));
  }
}

void bank_road(Road& road, std::span<const Stretch> stretches, const Network& network) {
  lean_into_bends(road);
  // Between two close junctions the nearer counts for more.
  struct Pull {
    Vec2 sum = Vec2::Zero();  ///< Of weighted banks, and of the weights.
    double nearness = 0;
  };
  std::vector<Pull> pulls(road.stations.size());
  const auto pull_to = [&](double bank, const Interval& interval) {
    around(road, interval, [&](std::size_t i, double nearness) {
      pulls[i].sum += Vec2(bank, 1) * nearness / (1.05 - nearness);
      pulls[i].nearness = std::max(pulls[i].nearness, nearness);
    });
  };
  for (const Stretch& stretch : stretches) {
    for (const std::optional<ArmId>& id : stretch.arms) {
      if (!id) continue;
      const Arm& arm = network.junctions[id->junction].arms[id->arm];
      if (!stretch.is_deck &&
          (arm.distance == stretch.interval.from || arm.distance == stretch.interval.to))
        pull_to(arm.bank, {arm.distance, arm.distance});
    }
  }
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    const auto& [sum, nearness] = pulls[i];
    if (nearness > 0)
      road.stations[i].bank = mix(road.stations[i].bank, sum.x() / sum.y(), nearness);
  }
  for (const Stretch& stretch : stretches) {
    if (stretch.is_deck)
      around(road, stretch.interval,
             [&](std::size_t i, double nearness) { road.stations[i].bank *= 1 - nearness; });
  }
  if (road.is_closed)
    road.stations.front().bank = road.stations.back().bank =
        (road.stations.front().bank + road.stations.back().bank) / 2;
}

}  // namespace

void bank_roads(Network& network) {
  tbb::parallel_for(std::size_t{0}, network.roads.size(), [&](std::size_t road) {
    const auto stretches = std::ranges::equal_range(
        network.stretches, road, {},
        [](const Stretch& stretch) -> std::size_t { return stretch.road; });
    bank_road(network.roads[road], {stretches.begin(), stretches.end()}, network);
  });
}

}  // namespace wayside
