#include "runtime/shapes/path.hpp"

namespace wayside {
namespace {

/// The heading of each segment. A vertical one takes that of its neighbour. Where a path doubles
/// back over itself, as a hoop does, the heading is not reversed, so that its right stays on one
/// side.
std::span<const Vec2> leg_headings(std::span<const Point> points, Arena& arena) {
  const std::span<Vec2> legs = arena.array<Vec2>(points.size() - 1);
  std::size_t known = 0;
  double sense = 1;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    const Vec2 step = xy(points[i + 1].position - points[i].position);
    if (step.squaredNorm() < 1e-10) continue;
    const Vec2 heading = step.normalized();
    if (known > 0 && sense * heading.dot(legs[known - 1]) < -0.999) sense = -sense;
    for (; known <= i; ++known) std::construct_at(&legs[known], sense * heading);
  }
  const Vec2 last = known > 0 ? legs[known - 1] : points.front().heading;
  for (; known < legs.size(); ++known) std::construct_at(&legs[known], last);
  return legs;
}

void face_along(std::span<Point> points, std::span<const Vec2> legs) {
  const bool is_closed = (points.front().position - points.back().position).squaredNorm() < 1e-10 &&
                         legs.front().dot(legs.back()) > -0.999;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec2& in = i > 0 ? legs[i - 1] : is_closed ? legs.back() : legs.front();
    const Vec2& out = i < legs.size() ? legs[i] : is_closed ? legs.front() : legs.back();
    points[i].heading = (in + out).normalized();
  }
}

}  // namespace

Point mix(const Point& a, const Point& b, double t) {
  const Vec2 heading = mix(a.heading, b.heading, std::clamp(t, 0.0, 1.0));
  return {mix(a.position, b.position, t),
          heading.squaredNorm() > 1e-6 ? heading.normalized() : a.heading,
          mix(a.station, b.station, t),
          mix(a.deck, b.deck, t),
          mix(a.side, b.side, t),
          a.index,
          mix(a.fraction, b.fraction, t),
          a.profile};
}

Point offset(Point point, double side, double up, double ahead) {
  point.position += raised(right_of(point.heading) * side + point.heading * ahead, up);
  point.side += side;
  point.station += ahead;
  return point;
}

Path::Path(std::span<Point> points, Sort sort, Arena& arena) : points_(points) {
  const std::span<double> distances = arena.array<double>(points.size());
  distances[0] = 0;
  for (std::size_t i = 1; i < points.size(); ++i)
    distances[i] = distances[i - 1] + (points[i].position - points[i - 1].position).norm();
  distances_ = distances;
  if (sort == Sort::curve || points.size() < 2) return;
  legs_ = leg_headings(points, arena);
  face_along(points, legs_);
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
  if (!legs_.empty() && next < points_.size() && distance > distances_[next - 1])
    point.heading = legs_[next - 1];
  point.fraction = length() > 0 ? distance / length() : 0;
  return point;
}

Path Path::slice(double from, double to, Arena& arena) const {
  constexpr double margin = 0.01;  // a point nearer to a cut than this would leave a sliver
  if (!(from < to)) return of(1, arena, [&](std::size_t /*i*/) { return at((from + to) / 2); });
  const std::size_t first = first_after(std::max(from, 0.0) + margin);
  const std::size_t inner = std::max(first_after(std::min(to, length()) - margin), first) - first;
  return derived(inner + 2, arena, [&](std::size_t i) {
    return i == 0 ? at(from) : i > inner ? at(to) : points_[first + i - 1];
  });
}

Path Path::reversed(Arena& arena) const {
  return derived(points_.size(), arena, [&](std::size_t i) {
    Point point = points_[points_.size() - 1 - i];
    point.heading = -point.heading;
    point.side = -point.side;
    return point;
  });
}

Path Path::moved(double side, double up, Arena& arena) const {
  constexpr double longest_mitre = 2.5;  // times `side`
  return derived(points_.size(), arena, [&](std::size_t i) {
    Point point = offset(points_[i], side, up, 0);
    if (legs_.empty()) return point;
    const double cosine = point.heading.dot(legs_[std::min(i, legs_.size() - 1)]);
    const double mitre = 1 / std::max(cosine, 1 / longest_mitre);
    point.position += raised(right_of(point.heading) * side * (mitre - 1), 0);
    return point;
  });
}

}  // namespace wayside
