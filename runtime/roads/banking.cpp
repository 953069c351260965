#include "runtime/roads/banking.hpp"

#include <tbb/parallel_for.h>

#include "runtime/roads/heights.hpp"

namespace wayside {
namespace {

constexpr double full_bank_radius = 120;  // metres; gentler bends lean less
constexpr double transition = 20;         // metres

void lean_into_bends(Road& road) {
  std::vector<Station>& stations = road.stations;
  if (road.preset().banking == 0) return;
  std::vector<double> banks(stations.size());
  for (std::size_t i = 1; i + 1 < stations.size(); ++i) {
    const double curvature = cross(stations[i - 1].heading, stations[i + 1].heading) /
                             (stations[i + 1].distance - stations[i - 1].distance);
    banks[i] = std::clamp(curvature * full_bank_radius, -1.0, 1.0) * road.preset().banking;
  }
  smooth_along(road, transition / 2, banks);
  for (std::size_t i = 0; i < stations.size(); ++i) stations[i].bank = banks[i];
}

/// Calls `visit(station, nearness)` for the stations in an interval and a transition beyond it.
template <class Visit>
void around(Road& road, const Interval& interval, const Visit& visit) {
  const std::size_t last = road.segment_at(interval.to + transition) + 1;
  for (std::size_t i = road.segment_at(interval.from - transition); i <= last; ++i) {
    const double distance = road.stations[i].distance;
    visit(i, ease(1 - std::max(interval.from - distance, distance - interval.to) / transition));
  }
}

void bank_road(Road& road, std::span<const Stretch> stretches, const Network& network,
               const JunctionGradient& gradient_at) {
  lean_into_bends(road);
  // Between two close junctions the nearer counts for more, and at its own arm for all.
  std::vector<Vec2> pulls(road.stations.size(), Vec2::Zero());
  const auto pull_to = [&](double bank, const Interval& interval) {
    around(road, interval, [&](std::size_t i, double nearness) {
      pulls[i] += Vec2(bank, 1) * nearness / (1.0001 - nearness);
    });
  };
  for (const Stretch& stretch : stretches) {
    if (stretch.is_deck) pull_to(0, stretch.interval);
    for (const std::optional<ArmId>& id : stretch.arms) {
      if (!id) continue;
      const double distance = network.junctions[id->junction].arms[id->arm].distance;
      if (distance != stretch.interval.from && distance != stretch.interval.to) continue;
      const Station mouth = road.at(distance);
      if (!stretch.is_deck)
        pull_to(gradient_at(id->junction, mouth.position).dot(right_of(mouth.heading)),
                {distance, distance});
    }
  }
  for (std::size_t i = 0; i < pulls.size(); ++i)
    road.stations[i].bank = (road.stations[i].bank + pulls[i].x()) / (1 + pulls[i].y());
  if (road.is_closed)
    road.stations.front().bank = road.stations.back().bank =
        (road.stations.front().bank + road.stations.back().bank) / 2;
}

}  // namespace

void bank_roads(Network& network, const JunctionGradient& gradient_at) {
  tbb::parallel_for(std::size_t{0}, network.roads.size(), [&](std::size_t road) {
    const auto stretches = std::ranges::equal_range(
        network.stretches, road, {},
        [](const Stretch& stretch) -> std::size_t { return stretch.road; });
    bank_road(network.roads[road], {stretches.begin(), stretches.end()}, network, gradient_at);
  });
}

}  // namespace wayside
