#include "runtime/roads/tidy.hpp"

#include <tbb/parallel_for.h>

#include <tuple>

namespace wayside {
namespace {

constexpr double longest_miss =
    RoadIndex::widest_gap;            // metres between an end and the edge of a road
constexpr double longest_stub = 2.5;  // metres past the edge

bool outranks(const Road& a, const Road& b) {
  const auto rank = [](const Road& road) {
    return std::tuple(-road.preset().priority, -road.preset().half_width(), road.source, &road);
  };
  return rank(a) < rank(b);
}

bool is_covered(const Road& road, const Station& station, const Road& other,
                const Neighbour& near) {
  const double room = other.preset().half_width();
  const bool yields =
      &road == &other ? near.station.distance < station.distance : outranks(other, road);
  return yields && near.distance <= std::min(room + 1 - road.preset().half_width(), room / 2) &&
         std::abs(cross(station.heading, near.station.heading)) < 0.1 &&
         station.level.layer == near.station.level.layer &&
         at_one_level(road, station, other, near.station);
}

/// What is left of a road without its long covered runs; nothing if it has none.
std::optional<std::vector<Road>> uncovered_parts(std::span<const Road> roads, std::uint32_t number,
                                                 const RoadIndex& index) {
  const Road& road = roads[number];
  std::vector<Neighbour> neighbours;
  const auto covered = [&](std::size_t i) {
    index.find_neighbours(number, i, -road.preset().outer_half_width(), neighbours);
    return std::ranges::any_of(neighbours, [&](const Neighbour& near) {
      return is_covered(road, road.stations[i], roads[near.road], near);
    });
  };
  constexpr double shortest_run = 16;
  constexpr std::size_t stride = 4;  // a run that long has one of every fourth station
  std::vector<Road> parts;
  std::optional<double> resume;
  for (std::size_t i = 0; i < road.stations.size(); i += stride) {
    if (!covered(i)) continue;
    std::size_t first = i;
    while (first > 0 && covered(first - 1)) --first;
    while (i + 1 < road.stations.size() && covered(i + 1)) ++i;
    const Interval run{road.stations[first].distance, road.stations[i].distance};
    if (run.length() < std::min(shortest_run, road.length())) continue;
    if (first > 0) parts.push_back(road.part({resume.value_or(road.start()), run.from + 1}));
    resume = run.to < road.end() ? run.to - 1 : run.to;
  }
  if (!resume) return std::nullopt;
  if (*resume < road.end()) parts.push_back(road.part({*resume, road.end()}));
  return parts;
}

bool is_straight(const Road& road, const Station& around, double reach) {
  constexpr double greatest_drift = 0.3;  // metres
  return std::ranges::all_of(road.between({around.distance - reach, around.distance + reach}),
                             [&](const Station& station) {
                               return std::abs(station.turned - around.turned) * reach <
                                      2 * greatest_drift;
                             });
}

struct EndChange {
  double extension = 0;  ///< Negative to cut back.
  std::optional<double> climb_to = {};
};

/// How far an end must go on, or back, to lie on a neighbour's centre line; nothing if it should
/// not.
std::optional<double> way_to(const Road& road, const Station& end, const Vec2& outward,
                             const Road& other, const Neighbour& near) {
  const Vec2 between = near.station.position - end.position;
  const double sine = cross(outward, near.station.heading);
  const double room = other.preset().half_width();
  const double to_other_end = other.to_end(near.station.distance);
  if (near.distance - room > longest_miss + other.preset().border.sidewalk) return std::nullopt;
  if (std::abs(sine) < 0.25) {
    const bool faces_end = to_other_end == 0 && between.dot(outward) > 0.7 * near.distance;
    return faces_end ? std::optional(between.dot(outward)) : std::nullopt;
  }
  const double way = cross(between, near.station.heading) / sine;
  if (way >= 0) return way;
  const double crossed_at = near.station.distance + cross(between, outward) / sine;
  if (other.to_end(crossed_at) < -0.1) return std::nullopt;
  // Near its own end the other road may be cut back too, and then covers less of a stub.
  const bool is_corner = to_other_end < -way + road.preset().half_width() + room + longest_stub;
  const double covered =
      is_corner ? std::min(room, road.preset().half_width()) : room / std::abs(sine);
  const bool is_stub = -way <= covered + longest_stub && -way < road.length() / 3 &&
                       is_straight(road, end, -way) && is_straight(other, near.station, -way);
  return is_stub ? std::optional(way) : std::nullopt;
}

EndChange change_at(std::span<const Road> roads, std::uint32_t number, bool is_start,
                    const RoadIndex& index) {
  const Road& road = roads[number];
  const Station& end = is_start ? road.stations.front() : road.stations.back();
  std::vector<Neighbour> neighbours;
  index.find_neighbours(number, is_start ? 0 : road.stations.size() - 1, longest_miss, neighbours);
  EndChange change;
  int met = 0;
  std::optional<double> shortest;
  for (const Neighbour& near : neighbours) {
    const Road& other = roads[near.road];
    if (at_one_level(road, end, other, near.station)) {
      ++met;
      const auto way = way_to(road, end, is_start ? -end.heading : end.heading, other, near);
      if (way && (!shortest || std::abs(*way) < std::abs(*shortest))) shortest = way;
    } else if (const double rise = near.station.height - end.height;
               !road.drawn().keeps() && near.distance < other.preset().half_width() && rise > 0) {
      change.climb_to = near.station.height;
    }
  }
  if (met > 0) change.climb_to.reset();
  // What looks like a stub may lead to a third road.
  if (shortest && (*shortest > 0 || met == 1)) change.extension = *shortest;
  return change;
}

void extend(Road& road, bool is_start, double length) {
  const Station end = is_start ? road.stations.front() : road.stations.back();
  const int steps = static_cast<int>(std::ceil(length / station_step));
  for (int i = 1; i <= steps; ++i) {
    Station station = end;
    station.position += end.heading * (is_start ? -length : length) * i / steps;
    road.stations.insert(is_start ? road.stations.begin() : road.stations.end(), station);
  }
  road.measure();
}

/// Lifts an end, if the road comes down to the ground again before its other end.
void climb(Road& road, bool is_start, double height) {
  const double grade = 0.8 * road.preset().max_grade;
  const Station& far_end = is_start ? road.stations.back() : road.stations.front();
  if (height - grade * road.length() > far_end.height) return;
  for (Station& station : road.stations) {
    station.height =
        std::max(station.height, height - grade * (is_start ? station.distance - road.start()
                                                            : road.end() - station.distance));
  }
}

}  // namespace

void merge_shared_stretches(std::vector<Road>& roads, RoadIndex& index) {
  std::vector<std::optional<std::vector<Road>>> parts(roads.size());
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t i) {
    if (!roads[i].drawn().joins_at_points)
      parts[i] = uncovered_parts(roads, static_cast<std::uint32_t>(i), index);
  });
  if (std::ranges::none_of(parts, [](const auto& left) { return left.has_value(); })) return;
  std::vector<Road> kept;
  for (std::size_t i = 0; i < roads.size(); ++i) {
    if (auto& left = parts[i]) {
      std::ranges::move(*left, std::back_inserter(kept));
    } else {
      kept.push_back(std::move(roads[i]));
    }
  }
  roads = std::move(kept);
  index = RoadIndex(roads);
}

void settle_ends(std::vector<Road>& roads, RoadIndex& index) {
  std::vector<EndChange> changes(roads.size() * 2);
  tbb::parallel_for(std::size_t{0}, changes.size(), [&](std::size_t end) {
    if (!roads[end / 2].is_closed && !roads[end / 2].drawn().joins_at_points)
      changes[end] = change_at(roads, static_cast<std::uint32_t>(end / 2), end % 2 == 0, index);
  });
  constexpr double least_change = 0.05;
  bool has_moved = false;
  for (std::size_t end = 0; end < changes.size(); ++end) {
    Road& road = roads[end / 2];
    const bool is_start = end % 2 == 0;
    const auto& [extension, climb_to] = changes[end];
    if (climb_to) climb(road, is_start, *climb_to);
    if (extension > least_change) extend(road, is_start, extension);
    if (extension < -least_change)
      road = road.part(is_start ? Interval{road.start() - extension, road.end()}
                                : Interval{road.start(), road.end() + extension});
    has_moved |= std::abs(extension) > least_change;
  }
  if (has_moved) index = RoadIndex(roads);
}

}  // namespace wayside
