#include "runtime/roads/road.hpp"

namespace wayside {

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
  const double posts =
      std::min(distance / station_step, static_cast<double>(milestones.size() - 1));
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
      road.map_points.push_back({position, distance - interval.from});
  }
  return road;
}

double Road::separation(double a, double b) const {
  const double direct = std::abs(a - b);
  return is_closed ? std::min(direct, length() - direct) : direct;
}

void Road::measure() {
  constexpr double least_step = 1e-4;  // a road that turns on the spot still gets somewhere
  stations.front().distance = stations.front().turned = 0;
  milestones.clear();
  for (std::size_t i = 1; i < stations.size(); ++i) {
    stations[i].turned =
        stations[i - 1].turned + cross(stations[i - 1].heading, stations[i].heading);
    stations[i].distance =
        stations[i - 1].distance +
        std::max(least_step, (stations[i].position - stations[i - 1].position).norm());
    while (static_cast<double>(milestones.size()) * station_step < stations[i].distance)
      milestones.push_back(static_cast<std::uint32_t>(i - 1));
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
