#pragma once

#include <span>

#include <memory>

#include "runtime/roads/drawn_road.hpp"
#include "runtime/roads/preset.hpp"

namespace wayside {

/// The most that stations lie apart, in metres.
inline constexpr double station_step = 4;

/// What may change along a road that is made of several of a map's.
struct Level {
  int layer = 0;
  bool is_bridge = false;
};

/// A cut across a road.
struct Station {
  Vec2 position;
  Vec2 heading;
  double distance = 0;  ///< Along the road, on the map; see `Road::measure`.
  double ground = 0;  ///< The land's height before it is shaped; but see `Road::corrects_terrain`.
  double height = 0;  ///< Of the centre line: first the target, at last the one built.
  double bank = 0;    ///< Rise per metre to the right.
  double grade = 0;
  double turned = 0;  ///< To the left since the distance 0, in radians.

  Level level = {};

  /// The size of all before `level`, which has no gaps and so can be hashed.
  static constexpr std::size_t measured_bytes = 10 * sizeof(double);

  /// The point `offset` to the right, `rise` over the banked plane.
  [[nodiscard]] Vec3 point(double offset, double rise) const {
    return raised(position + right_of(heading) * offset, height + bank * offset + rise);
  }
};

Station mix(const Station& a, const Station& b, double t);

/// A run of road, between two distances along it.
struct Interval {
  double from = 0;
  double to = 0;

  [[nodiscard]] double length() const { return to - from; }
  [[nodiscard]] double middle() const { return (from + to) / 2; }
  auto operator<=>(const Interval&) const = default;
};

/// A drawn road with its preset's values.
struct RoadSource {
  DrawnRoad drawn;
  Preset preset;
  std::size_t style = 0;  ///< The same for roads of one rule.
};

/// One of a map's points, and about how far along its road it is.
struct MapPoint {
  Vec2 position;
  double distance;
};

struct Road {
  const RoadSource* source = nullptr;
  std::vector<Station> stations;
  bool is_closed = false;                 ///< Its last station is its first.
  std::vector<MapPoint> map_points = {};  ///< If it joins at points.
  /// The segment at each multiple of `station_step`. An excerpt has none, as its stations have
  /// gaps.
  std::vector<std::uint32_t> milestones = {};

  [[nodiscard]] const Preset& preset() const { return source->preset; }
  [[nodiscard]] const DrawnRoad& drawn() const { return source->drawn; }
  /// A map says where its bridges are. Elsewhere its roads lie on the ground, so up to their
  /// `max_fill` it is the terrain that is wrong.
  [[nodiscard]] bool corrects_terrain() const {
    return drawn().joins_at_points && !drawn().keeps() && preset().max_fill > preset().bridge_above;
  }
  [[nodiscard]] double start() const { return stations.front().distance; }
  [[nodiscard]] double end() const { return stations.back().distance; }
  [[nodiscard]] double length() const { return end() - start(); }
  /// From a distance to the nearer end; infinity if it is closed.
  [[nodiscard]] double to_end(double distance) const {
    return is_closed ? infinity : std::min(distance - start(), end() - distance);
  }

  /// The number of the station at or before a distance, but never the last.
  [[nodiscard]] std::size_t segment_at(double distance) const;
  [[nodiscard]] Station at(double distance) const;

  /// The stations in an interval, with one at each of its ends.
  [[nodiscard]] std::vector<Station> between(const Interval& interval) const;

  /// Its own stations, from the last at or before an interval to the first beyond it.
  [[nodiscard]] std::span<const Station> around(const Interval& interval) const {
    return {&stations[segment_at(interval.from)], &stations[segment_at(interval.to) + 1] + 1};
  }
  /// An interval as a road of its own.
  [[nodiscard]] Road part(const Interval& interval) const;

  /// Along the road, the short way round if it is closed.
  [[nodiscard]] double separation(double a, double b) const;

  /// Sets each station's `distance` and `turned`, and the milestones. Both count from a station in
  /// the middle, so that moving an end changes no bit of the others, and their chunks stay cached.
  void measure();
};

/// Vertex `index` of the paving across a station. Whatever must meet the paving gets it from here.
inline Vec3 paving_vertex(const Station& station, const Preset& preset, std::size_t index) {
  return snapped(station.point(preset.section[index].x(), preset.section[index].y()));
}

Vec3 paving_normal(const Station& station, const Preset& preset, std::size_t index);

/// Sets each station's grade from the heights around it.
void measure_grades(Road& road);

/// Blurs one value for each station along the road, over about `reach` metres. Open ends stay.
void smooth_along(const Road& road, double reach, std::span<double> values);

}  // namespace wayside
