#include "runtime/roads/road.hpp"

#include <bit>

#include "runtime/geometry/random.hpp"

namespace wayside {
namespace {

/// The station that distances are measured from: of the middle third, the one whose position has
/// the lowest hash. Unlike the exact middle, it seldom changes when an end of the road is moved.
std::size_t middle_station(std::span<const Station> stations) {
  const std::size_t third = stations.size() / 3;
  const auto winner = std::ranges::min_element(
      stations.subspan(third, stations.size() - 2 * third), {}, [](const Station& station) {
        return mix_keys(std::bit_cast<Key>(station.position.x()),
                        std::bit_cast<Key>(station.position.y()));
      });
  return static_cast<std::size_t>(winner - stations.begin());
}

double first_milestone(const Road& road) { return std::floor(road.start() / station_step); }

}  // namespace

Station mix(const Station& a, const Station& b, double t) {
  if (t <= 0) return a;
  if (t >= 1) return b;
  return {mix(a.position, b.position, t), mix(a.heading, b.heading, t).normalized(),
          mix(a.distance, b.distance, t), mix(a.ground, b.ground, t),
          mix(a.height, b.height, t),     mix(a.bank, b.bank, t),
          mix(a.grade, b.grade, t),       mix(a.turned, b.turned, t),
          (t < 0.5 ? a : b).level};
}

std::size_t Road::segment_at(double distance) const {
  if (milestones.empty()) {
    const auto inner = std::span(stations).subspan(1, stations.size() - 2);
    return static_cast<std::size_t>(
        std::ranges::upper_bound(inner, distance, {}, &Station::distance) - inner.begin());
  }
  const double posts = std::min(std::floor(distance / station_step) - first_milestone(*this),
                                static_cast<double>(milestones.size() - 1));
  std::size_t segment = milestones[posts > 0 ? static_cast<std::size_t>(posts) : 0];
  while (segment + 2 < stations.size() && stations[segment + 1].distance <= distance) ++segment;
  return segment;
}

Station Road::at(double distance) const {
  const std::size_t segment = segment_at(distance);
  const Station& a = stations[segment];
  const Station& b = stations[segment + 1];
  return mix(a, b, (distance - a.distance) / (b.distance - a.distance));
}

std::vector<Station> Road::between(const Interval& interval) const {
  std::vector<Station> found;
  const std::size_t first = segment_at(interval.from);
  const std::size_t last = segment_at(interval.to);
  found.reserve(last - first + 2);
  found.push_back(at(interval.from));
  for (std::size_t i = first + 1; i <= last; ++i) {
    // A station close to an end would leave a sliver of a segment.
    const double least = (stations[i + 1].distance - stations[i - 1].distance) / 8;
    if (std::min(stations[i].distance - interval.from, interval.to - stations[i].distance) > least)
      found.push_back(stations[i]);
  }
  found.push_back(at(interval.to));
  return found;
}

Road Road::part(const Interval& interval) const {
  Road road{source, between(interval)};
  road.measure();
  for (const auto& [position, distance] : map_points) {
    if (distance >= interval.from && distance <= interval.to)
      road.map_points.push_back({position, distance - interval.from + road.start()});
  }
  return road;
}

double Road::separation(double a, double b) const {
  const double direct = std::abs(a - b);
  return is_closed ? std::min(direct, length() - direct) : direct;
}

void Road::measure() {
  const auto follow = [](const Station& known, Station& next, double way) {
    constexpr double least_step = 1e-4;  // a road that turns on the spot still gets somewhere
    next.turned = known.turned + cross(known.heading, next.heading);
    next.distance =
        known.distance + way * std::max(least_step, (next.position - known.position).norm());
  };
  const std::size_t middle = middle_station(stations);
  stations[middle].distance = stations[middle].turned = 0;
  for (std::size_t i = middle; i > 0; --i) follow(stations[i], stations[i - 1], -1);
  for (std::size_t i = middle + 1; i < stations.size(); ++i)
    follow(stations[i - 1], stations[i], 1);

  milestones.clear();
  double post = first_milestone(*this) * station_step;
  for (std::uint32_t segment = 0; segment + 1 < stations.size(); ++segment) {
    while (post < stations[segment + 1].distance) {
      milestones.push_back(segment);
      post += station_step;
    }
  }
}

void measure_grades(Road& road) {
  std::vector<Station>& stations = road.stations;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const Station& before = stations[std::max<std::size_t>(i, 1) - 1];
    const Station& after = stations[std::min(i + 1, stations.size() - 1)];
    stations[i].grade =
        (after.height - before.height) / std::max(after.distance - before.distance, 0.1);
  }
}

void smooth_along(const Road& road, double reach, std::span<double> values) {
  const std::vector<Station>& stations = road.stations;
  const std::size_t last = stations.size() - 1;
  std::vector<double> shares(last);
  for (std::size_t i = 1; i < last; ++i) {
    shares[i] = (stations[i].distance - stations[i - 1].distance) /
                (stations[i + 1].distance - stations[i - 1].distance);
  }
  std::vector<double> before;
  // Each pass adds half a step, squared, to the blur's variance.
  for (long pass = std::lround(2 * square(reach / station_step)); pass > 0; --pass) {
    const double seam = (values[0] + (values[1] + values[last - 1]) / 2) / 2;
    before.assign(values.begin(), values.end());
    for (std::size_t i = 1; i < last; ++i)
      values[i] = (before[i] + mix(before[i - 1], before[i + 1], shares[i])) / 2;
    if (road.is_closed) values[0] = values[last] = seam;
  }
}

Vec3 paving_normal(const Station& station, const Preset& preset, std::size_t index) {
  const Vec2 across = preset.section[std::min(index + 1, preset.section.size() - 1)] -
                      preset.section[std::max<std::size_t>(index, 1) - 1];
  return raised(-right_of(station.heading) * (station.bank + across.y() / across.x()) -
                    station.heading * station.grade,
                1);
}

}  // namespace wayside
