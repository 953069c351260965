#include "runtime/roads/make_room.hpp"

#include <tbb/parallel_for.h>

#include "runtime/roads/contacts.hpp"

namespace wayside {
namespace {

constexpr double target_gap = least_road_gap + 0.35;  // metres

/// A road that runs close beside a station.
struct Crowding {
  std::uint32_t station;
  std::uint32_t other_road;
  std::uint32_t other_station;
  double lack;        ///< Of room; negative if there is some to spare.
  double away;        ///< 1 if the station must go right, and -1 if left.
  double other_away;  ///< The same, for the other road.
  double weight;      ///< 1 for parallel roads, and less where they only converge.
};

double greatest_shift(const Road& road) {
  return road.drawn().joins_at_points ? 0.65 * road.preset().half_width() : 0;
}

std::vector<Crowding> find_crowding(std::span<const Road> roads, std::uint32_t number,
                                    const RoadIndex& index) {
  const Road& road = roads[number];
  std::vector<Crowding> found;
  std::vector<Neighbour> neighbours;
  for (std::uint32_t i = 1; road.drawn().joins_at_points && i + 1 < road.stations.size(); ++i) {
    const Station& station = road.stations[i];
    index.find_neighbours(number, i, RoadIndex::widest_gap, neighbours);
    for (const Neighbour& near : neighbours) {
      const Road& other = roads[near.road];
      const Vec2 apart = station.position - near.station.position;
      const double side = apart.dot(right_of(station.heading));
      const double lack = road.preset().outer_half_width() + other.preset().outer_half_width() +
                          target_gap - near.distance;
      const double weight =
          smoothstep((0.25 - std::abs(cross(station.heading, near.station.heading))) / 0.15) *
          smoothstep(greatest_shift(road) + greatest_shift(other) + 0.5 - lack);
      if (weight == 0 || std::abs(side) < 0.9 * near.distance) continue;
      found.push_back({i, near.road, near.segment, lack, std::copysign(1.0, side),
                       std::copysign(1.0, -apart.dot(right_of(near.station.heading))), weight});
    }
  }
  if (std::ranges::none_of(found, [](const Crowding& crowding) { return crowding.lack > 0; }))
    found.clear();
  return found;
}

using Shifts = std::vector<double>;

Shifts pushed(const Road& road, std::span<const Crowding> crowdings, Shifts shifts,
              std::span<const Shifts> all) {
  constexpr double ramp = 7;  // metres
  Shifts pushes(shifts.size());
  for (const Crowding& crowding : crowdings) {
    const Shifts& others = all[crowding.other_road];
    const double gained =
        crowding.away * shifts[crowding.station] +
        (others.empty() ? 0 : crowding.other_away * others[crowding.other_station]);
    pushes[crowding.station] +=
        crowding.away * crowding.weight * 0.7 * std::max(0.0, crowding.lack - gained);
  }
  smooth_along(road, ramp, pushes);
  for (std::size_t i = 1; i + 1 < shifts.size(); ++i) {
    const Station& before = road.stations[i - 1];
    const Station& after = road.stations[i + 1];
    const double radius =
        (after.distance - before.distance) / (std::abs(after.turned - before.turned) + 1e-9);
    const double most = std::min(greatest_shift(road), radius / 4);
    shifts[i] = std::clamp(shifts[i] + pushes[i], -most, most);
  }
  smooth_along(road, ramp / 2, shifts);
  return shifts;
}

void shift(Road& road, const Shifts& shifts) {
  std::vector<Station>& stations = road.stations;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const std::size_t before = std::max<std::size_t>(i, 1) - 1;
    const std::size_t after = std::min(i + 1, stations.size() - 1);
    const double drift =
        (shifts[after] - shifts[before]) / (stations[after].distance - stations[before].distance);
    const Vec2 right = right_of(stations[i].heading);
    stations[i].position += right * shifts[i];
    stations[i].heading = (stations[i].heading + right * drift).normalized();
  }
  if (road.is_closed) stations.back() = stations.front();
  std::vector<std::size_t> places;
  for (const MapPoint& point : road.map_points) places.push_back(road.segment_at(point.distance));
  road.measure();
  for (std::size_t i = 0; i < places.size(); ++i)
    road.map_points[i].distance = stations[places[i]].distance;
}

}  // namespace

void make_room(std::vector<Road>& roads, RoadIndex& index) {
  std::vector<std::vector<Crowding>> crowdings(roads.size());
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t i) {
    crowdings[i] = find_crowding(roads, static_cast<std::uint32_t>(i), index);
  });
  std::vector<std::size_t> crowded;
  std::vector<Shifts> shifts(roads.size());
  for (std::size_t i = 0; i < roads.size(); ++i) {
    if (crowdings[i].empty()) continue;
    crowded.push_back(i);
    shifts[i].resize(roads[i].stations.size());
  }
  if (crowded.empty()) return;

  constexpr int rounds = 10;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<Shifts> before = shifts;
    tbb::parallel_for(std::size_t{0}, crowded.size(), [&](std::size_t nth) {
      const std::size_t i = crowded[nth];
      shifts[i] = pushed(roads[i], crowdings[i], before[i], before);
    });
  }
  for (const std::size_t i : crowded) shift(roads[i], shifts[i]);
  index = RoadIndex(roads);
}

}  // namespace wayside
