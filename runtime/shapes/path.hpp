#pragma once

#include <span>

#include "runtime/geometry/vectors.hpp"
#include "runtime/graph/arena.hpp"

namespace wayside {

/// A place that remembers where on the road it came from.
struct Point {
  Vec3 position = Vec3::Zero();
  Vec2 heading = Vec2::UnitY();
  double station = 0;   ///< Metres along the road.
  double deck = 0;      ///< The road's height there.
  double side = 0;      ///< Metres to the right of the centre line.
  double index = 0;     ///< In the list that `points` made.
  double fraction = 0;  ///< Along the path that it was taken from.
};

Point mix(const Point& a, const Point& b, double t);
Point offset(Point point, double side, double up, double ahead);

/// A line through at least one point. Its memory is in an arena.
class Path {
 public:
  Path(std::span<const Point> points, Arena& arena);

  template <class PointAt>
  static Path of(std::size_t count, Arena& arena, const PointAt& point_at) {
    const std::span<Point> points = arena.array<Point>(count);
    for (std::size_t i = 0; i < count; ++i) std::construct_at(&points[i], point_at(i));
    return {points, arena};
  }

  [[nodiscard]] std::span<const Point> points() const { return points_; }
  [[nodiscard]] std::span<const double> distances() const { return distances_; }
  [[nodiscard]] double length() const { return distances_.back(); }

  /// Past an end, it gives that end.
  [[nodiscard]] Point at(double distance) const;
  [[nodiscard]] Path slice(double from, double to, Arena& arena) const;
  [[nodiscard]] Path reversed(Arena& arena) const;

 private:
  [[nodiscard]] std::size_t first_after(double distance) const;

  std::span<const Point> points_;
  std::span<const double> distances_;
};

}  // namespace wayside
