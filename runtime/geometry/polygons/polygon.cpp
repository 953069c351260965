#include "runtime/geometry/polygons/polygon.hpp"

#include <array>

#include "runtime/geometry/polygons/polyline.hpp"

namespace wayside {
namespace {

/// Where two outlines cross: on each, an edge's number plus the fraction along it.
struct Crossing {
  std::array<double, 2> place;
  Vec2 point;
  std::size_t leaving;  ///< Which of them goes outside the other here.
};

/// Nothing if they come near to meeting at a vertex or along an edge.
std::optional<std::vector<Crossing>> clean_crossings(const Ring& a, const Ring& b) {
  constexpr double margin = 1e-7;
  std::vector<Crossing> crossings;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Vec2 along_a = a[i + 1 < a.size() ? i + 1 : 0] - a[i];
    for (std::size_t j = 0; j < b.size(); ++j) {
      const Vec2 along_b = b[j + 1 < b.size() ? j + 1 : 0] - b[j];
      const Vec2 between = b[j] - a[i];
      const double sine = cross(along_a, along_b);
      if (std::abs(sine) < margin) {
        if (std::abs(cross(between, along_a)) < margin) return std::nullopt;
        continue;
      }
      const double on_a = cross(between, along_b) / sine;
      const double on_b = cross(between, along_a) / sine;
      const double inside = std::min({on_a, 1 - on_a, on_b, 1 - on_b});
      if (inside < -margin) continue;
      if (inside < margin) return std::nullopt;
      crossings.push_back({{static_cast<double>(i) + on_a, static_cast<double>(j) + on_b},
                           a[i] + along_a * on_a,
                           sine > 0 ? 0U : 1U});
    }
  }
  return crossings;
}

}  // namespace

double signed_area(std::span<const Vec2> ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i)
    twice += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return twice / 2;
}

Ring without_close_points(const Ring& ring, double gap) {
  Ring kept;
  for (const Vec2& point : ring) {
    if (kept.empty() || std::min((point - kept.back()).norm(), (point - kept.front()).norm()) > gap)
      kept.push_back(point);
  }
  return kept;
}

Ring simplified(const Ring& ring, double tolerance) {
  std::vector<Vec3> line(ring.size() + 1);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = raised(ring[i < ring.size() ? i : 0], 0);
  const std::vector<std::size_t> numbers = simplify(line, tolerance);
  Ring kept(numbers.size() - 1);
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = ring[numbers[i]];
  return kept;
}

/// The monotone chain (Andrew, 1979).
Ring convex_hull(std::span<const Vec2> points) {
  Ring sorted(points.begin(), points.end());
  std::ranges::sort(sorted, {}, [](const Vec2& point) { return std::pair(point.x(), point.y()); });
  Ring hull;
  for (int half = 0; half < 2; ++half, std::ranges::reverse(sorted)) {
    const std::size_t start = hull.size();
    for (const Vec2& point : sorted) {
      while (hull.size() >= start + 2 &&
             cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
  }
  return hull;
}

std::optional<Ring> unite_pair(const Ring& a, const Ring& b) {
  const auto crossings = clean_crossings(a, b);
  if (!crossings || crossings->empty()) return std::nullopt;
  Ring outline;
  const Crossing* at = crossings->data();
  for (std::size_t visited = 1; visited <= crossings->size(); ++visited) {
    const std::size_t side = at->leaving;
    const Ring& ring = side == 0 ? a : b;
    const auto ahead = [&](const Crossing& other) {
      const double gap = other.place[side] - at->place[side];
      return gap > 0 ? gap : gap + static_cast<double>(ring.size());
    };
    const Crossing& next = *std::ranges::min_element(*crossings, {}, ahead);
    outline.push_back(at->point);
    const auto last = static_cast<std::size_t>(at->place[side] + ahead(next));
    for (auto i = static_cast<std::size_t>(at->place[side]) + 1; i <= last; ++i)
      outline.push_back(ring[i % ring.size()]);
    at = &next;
    if (at == crossings->data())
      return visited == crossings->size() ? std::optional(outline) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace wayside
