#include "runtime/shapes/path.hpp"

namespace wayside {

Point mix(const Point& a, const Point& b, double t) {
  const Vec2 heading = mix(a.heading, b.heading, std::clamp(t, 0.0, 1.0));
  return {mix(a.position, b.position, t),
          heading.squaredNorm() > 1e-6 ? heading.normalized() : a.heading,
          mix(a.station, b.station, t),
          mix(a.deck, b.deck, t),
          mix(a.side, b.side, t),
          a.index,
          mix(a.fraction, b.fraction, t)};
}

Point offset(Point point, double side, double up, double ahead) {
  point.position += raised(right_of(point.heading) * side + point.heading * ahead, up);
  point.side += side;
  point.station += ahead;
  return point;
}

Path::Path(std::span<const Point> points, Arena& arena) : points_(points) {
  const std::span<double> distances = arena.array<double>(points.size());
  distances[0] = 0;
  for (std::size_t i = 1; i < points.size(); ++i)
    distances[i] = distances[i - 1] + (points[i].position - points[i - 1].position).norm();
  distances_ = distances;
}

std::size_t Path::first_after(double distance) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(distances_, distance) -
                                  distances_.begin());
}

Point Path::at(double distance) const {
  distance = distance > 0 ? std::min(distance, length()) : 0;
  const std::size_t next = first_after(distance);
  Point point =
      next == points_.size()
          ? points_.back()
          : mix(points_[next - 1], points_[next],
                (distance - distances_[next - 1]) / (distances_[next] - distances_[next - 1]));
  point.fraction = length() > 0 ? distance / length() : 0;
  return point;
}

Path Path::slice(double from, double to, Arena& arena) const {
  constexpr double margin = 0.01;  // a point nearer to a cut than this would leave a sliver
  if (!(from < to)) return of(1, arena, [&](std::size_t /*i*/) { return at((from + to) / 2); });
  const std::size_t first = first_after(std::max(from, 0.0) + margin);
  const std::size_t inner = std::max(first_after(std::min(to, length()) - margin), first) - first;
  return of(inner + 2, arena, [&](std::size_t i) {
    return i == 0 ? at(from) : i > inner ? at(to) : points_[first + i - 1];
  });
}

Path Path::reversed(Arena& arena) const {
  return of(points_.size(), arena, [&](std::size_t i) {
    Point point = points_[points_.size() - 1 - i];
    point.heading = -point.heading;
    point.side = -point.side;
    return point;
  });
}

}  // namespace wayside
