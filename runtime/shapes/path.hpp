#pragma once

#include <span>

#include "runtime/geometry/vectors.hpp"
#include "runtime/graph/arena.hpp"

namespace wayside {

class DeckProfile;

/// A position and a heading, with the place on the road that they came from.
struct Point {
  Vec3 position = Vec3::Zero();
  Vec2 heading = Vec2::UnitY();
  double station = 0;                    ///< Metres along the road.
  double deck = 0;                       ///< The road's height there.
  double side = 0;                       ///< Metres to the right of the centre line.
  double index = 0;                      ///< In the list that `points` made.
  double fraction = 0;                   ///< Along the path that it was taken from.
  const DeckProfile* profile = nullptr;  ///< If it came from a bridge.
};

Point mix(const Point& a, const Point& b, double t);
Point offset(Point point, double side, double up, double ahead);

/// A line through at least one point. Its memory is in an arena.
class Path {
 public:
  enum class Sort : std::uint8_t {
    curve,     ///< The points sample a smooth line, and bring its headings with them.
    polyline,  ///< The legs are straight, and the points are turned to face along them.
  };

  template <class PointAt>
  static Path of(std::size_t count, Arena& arena, const PointAt& point_at,
                 Sort sort = Sort::curve) {
    const std::span<Point> points = arena.array<Point>(count);
    for (std::size_t i = 0; i < count; ++i) std::construct_at(&points[i], point_at(i));
    return {points, sort, arena};
  }

  /// A path of the same sort through other points.
  template <class PointAt>
  [[nodiscard]] Path derived(std::size_t count, Arena& arena, const PointAt& point_at) const {
    return of(count, arena, point_at, legs_.empty() ? Sort::curve : Sort::polyline);
  }

  [[nodiscard]] std::span<const Point> points() const { return points_; }
  [[nodiscard]] std::span<const double> distances() const { return distances_; }
  [[nodiscard]] double length() const { return distances_.back(); }

  /// Past an end, it gives that end.
  [[nodiscard]] Point at(double distance) const;
  [[nodiscard]] Path slice(double from, double to, Arena& arena) const;
  [[nodiscard]] Path reversed(Arena& arena) const;
  /// A polyline's corners are mitred, so that each leg keeps its distance.
  [[nodiscard]] Path moved(double side, double up, Arena& arena) const;

 private:
  Path(std::span<Point> points, Sort sort, Arena& arena);

  [[nodiscard]] std::size_t first_after(double distance) const;

  std::span<const Point> points_;
  std::span<const double> distances_;
  std::span<const Vec2> legs_;  ///< Of a polyline: the heading from each point to the next.
};

}  // namespace wayside
