#include "runtime/roads/centre_lines.hpp"

#include <tbb/parallel_for.h>

#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/roads/lines.hpp"

namespace wayside {
namespace {

constexpr double turn_step = 7.5 * degree;

/// A straight or a circular piece of centre line.
struct Arc {
  Vec2 start;
  Vec2 heading;
  double length;
  double turn;
  Interval drawn;  ///< The run of the drawn line that it stands for.

  /// How many steps between stations it needs.
  [[nodiscard]] double steps() const {
    return std::max(length / station_step, std::abs(turn) / turn_step);
  }

  [[nodiscard]] Station at(double t) const {
    if (turn == 0) return {start + heading * (length * t), heading};
    const Vec2 half = direction(turn * t / 2);
    const Vec2 chord = rotated(heading, half);
    return {start + chord * (2 * length / turn * half.y()), rotated(chord, half)};
  }
};

/// The numbers of the points where the line really bends.
std::vector<std::size_t> find_corners(const std::vector<Vec3>& points) {
  std::vector<std::size_t> corners = {0};
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Vec2 before = xy(points[corners.back()]);
    const Vec2 after = xy(points[i + 1]);
    const Vec2 here = xy(points[i]);
    const bool is_on_line = offset_to_segment(here, before, after).norm() < 0.002;
    if (!is_on_line) corners.push_back(i);
  }
  corners.push_back(points.size() - 1);
  return corners;
}

std::vector<Arc> round_corners(const Line& line, const std::vector<double>& distances) {
  const std::vector<std::size_t> corners = find_corners(line.points);
  const std::size_t last = corners.size() - 1;
  const auto leg = [&](std::size_t i) {
    return xy(line.points[corners[i + 1]] - line.points[corners[i]]);
  };
  // A seam in the middle of a closed line's side leaves its two corners all of their halves.
  const double end_share = line.is_closed ? 1 : 0.7;
  const double greatest_shift = 0.7 * line.source->preset.half_width();

  std::vector<Arc> arcs;
  double used = 0;
  for (std::size_t i = 1; i <= last; ++i) {
    const double length = leg(i - 1).norm();
    const Vec2 heading = leg(i - 1) / length;
    const Vec2 corner = xy(line.points[corners[i]]);
    const double distance = distances[corners[i]];
    const double turn = i < last ? turn_between(heading, leg(i)) : 0;
    double tangent = 0;
    if (turn != 0) {
      tangent = std::min({greatest_shift / std::tan(std::abs(turn) / 4),
                          length * (i == 1 ? end_share : 0.5),
                          leg(i).norm() * (i + 1 == last ? end_share : 0.5)});
    }
    const double straight = length - used - tangent;
    if (straight > 1e-9) {
      arcs.push_back({corner - heading * (length - used),
                      heading,
                      straight,
                      0,
                      {distance - length + used, distance - tangent}});
    }
    if (turn != 0) {
      arcs.push_back({corner - heading * tangent,
                      heading,
                      tangent * turn / std::tan(turn / 2),
                      turn,
                      {distance - tangent, distance + tangent}});
    }
    used = tangent;
  }
  return arcs;
}

/// Each station's arc, and how far along that it is. They are even between anchors, which lie where
/// the line enters a new square of the map, so that moving one of its points moves few stations.
std::vector<std::pair<const Arc*, double>> space_stations(std::span<const Arc> arcs) {
  static constexpr double square_size = 128;
  constexpr double least_steps = 8;
  const auto square_of = [](const Arc& arc) -> Vec2 {
    return (arc.start / square_size).array().floor();
  };
  double left = 0;
  for (const Arc& arc : arcs) left += arc.steps();
  std::vector<std::pair<const Arc*, double>> places;
  places.reserve(static_cast<std::size_t>(left * (1 + 1 / least_steps)) + 2);
  for (const Arc* arc = arcs.data(); arc != arcs.data() + arcs.size();) {
    double total = 0;
    const Arc* end = arc;
    do {
      total += end++->steps();
    } while (end != arcs.data() + arcs.size() && (std::min(total, left - total) < least_steps ||
                                                  square_of(end[0]) == square_of(end[-1])));
    left -= total;
    const int count = static_cast<int>(std::max(1.0, std::ceil(total - 1e-6)));
    double passed = 0;
    for (int i = 0; i < count; ++i) {
      const double wanted = total * i / count;
      for (; arc + 1 != end && passed + arc->steps() < wanted; ++arc) passed += arc->steps();
      places.emplace_back(arc, std::clamp((wanted - passed) / arc->steps(), 0.0, 1.0));
    }
    arc = end;
  }
  places.emplace_back(&arcs.back(), 1);
  return places;
}

Road trace(const Line& line) {
  std::vector<double> distances = {0};
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    distances.push_back(distances.back() + xy(line.points[i] - line.points[i - 1]).norm());
  }
  const std::vector<Arc> arcs = round_corners(line, distances);
  const auto places = space_stations(arcs);
  Road road{line.source, {}, line.is_closed};
  road.stations.reserve(places.size());
  std::size_t point = 1;
  std::vector<std::size_t> passed_points;  // for each point, the first station beyond it
  for (const auto& [arc, t] : places) {
    Station& station = road.stations.emplace_back(arc->at(t));
    const double drawn = mix(arc->drawn.from, arc->drawn.to, t);
    while (point + 1 < distances.size() && distances[point] < drawn) ++point;
    station.height =
        mix(line.points[point - 1].z(), line.points[point].z(),
            (drawn - distances[point - 1]) / (distances[point] - distances[point - 1]));
    station.level = line.levels[point];
    passed_points.resize(point, road.stations.size() - 1);
  }
  if (road.is_closed) road.stations.back() = road.stations.front();
  road.measure();
  if (!line.source->drawn.joins_at_points) return road;
  passed_points.resize(line.points.size(), road.stations.size() - 1);
  for (std::size_t i = line.is_closed ? 1 : 0; i < line.points.size() - (line.is_closed ? 1 : 0);
       ++i)
    road.map_points.push_back({xy(line.points[i]), road.stations[passed_points[i]].distance});
  return road;
}

}  // namespace

std::vector<Road> trace_centre_lines(std::span<const RoadSource> sources) {
  const std::vector<Line> lines = join_lines(sources);
  std::vector<Road> roads(lines.size());
  tbb::parallel_for(std::size_t{0}, lines.size(),
                    [&](std::size_t i) { roads[i] = trace(lines[i]); });
  return roads;
}

}  // namespace wayside
