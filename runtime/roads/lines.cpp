#include "runtime/roads/lines.hpp"

#include <map>

namespace wayside {
namespace {

constexpr double same_point = 0.05;  // metres

void append(std::vector<Vec3>& points, const Vec3& point) {
  if (points.empty() || xy(point - points.back()).norm() > same_point) points.push_back(point);
}

}  // namespace

std::vector<Vec3> flatten(const DrawnRoad& road) {
  std::vector<Vec3> points;
  if (!road.is_bezier) {
    for (const Vec3& point : road.points) append(points, point);
  }
  for (std::size_t first = 0; road.is_bezier && first + 3 < road.points.size(); first += 3) {
    const std::span<const Vec3, 4> p(&road.points[first], 4);
    const double length = (p[1] - p[0]).norm() + (p[2] - p[1]).norm() + (p[3] - p[2]).norm();
    // Chords of n even steps lie within 3/4 of this, over n squared, of the curve.
    const double bend = std::max((p[0] - 2 * p[1] + p[2]).norm(), (p[1] - 2 * p[2] + p[3]).norm());
    const int steps =
        static_cast<int>(std::ceil(std::max({std::sqrt(0.75 * bend / 0.01), length / 20, 1.0})));
    for (int i = 0; i <= steps; ++i) {
      const double t = static_cast<double>(i) / steps;
      const double s = 1 - t;
      append(points,
             s * s * s * p[0] + 3 * s * s * t * p[1] + 3 * s * t * t * p[2] + t * t * t * p[3]);
    }
  }
  return points;
}

namespace {

bool are_alike(const RoadSource& a, const RoadSource& b) {
  // A map starts a new way at each end of each bridge.
  return a.style == b.style && a.preset.section == b.preset.section &&
         a.preset.one_way == b.preset.one_way &&
         a.drawn.joins_at_points == b.drawn.joins_at_points &&
         (a.drawn.joins_at_points || a.drawn.layer == b.drawn.layer) &&
         a.drawn.keeps() == b.drawn.keeps();
}

/// End 2i is the start of line i, and 2i + 1 its finish.
class Ends {
 public:
  static constexpr std::size_t free = ~std::size_t{0};

  explicit Ends(const std::vector<Line>& lines) : lines_(lines), partners_(lines.size() * 2, free) {
    std::map<std::pair<long, long>, std::vector<std::size_t>> meetings;
    for (std::size_t end = 0; end < partners_.size(); ++end) {
      const Vec2 cell = xy(point(end, 0)) / same_point;
      meetings[{std::lround(cell.x()), std::lround(cell.y())}].push_back(end);
    }
    constexpr std::size_t busiest = 16;
    for (const auto& [place, ends] : meetings) {
      while (ends.size() <= busiest && pair_straightest(ends)) {
      }
    }
  }

  [[nodiscard]] std::size_t partner(std::size_t end) const { return partners_[end]; }

 private:
  [[nodiscard]] const Vec3& point(std::size_t end, std::size_t from_end) const {
    const std::vector<Vec3>& points = lines_[end / 2].points;
    return points[end % 2 == 0 ? from_end : points.size() - 1 - from_end];
  }
  [[nodiscard]] Vec2 inward(std::size_t end) const {
    return xy(point(end, 1) - point(end, 0)).normalized();
  }

  [[nodiscard]] bool can_join(std::size_t a, std::size_t b) const {
    const RoadSource& source = *lines_[a / 2].source;
    return a < b && partners_[a] == free && partners_[b] == free &&
           are_alike(source, *lines_[b / 2].source) &&
           (a % 2 != b % 2 || source.preset.is_symmetric()) &&
           (!source.drawn.keeps() || std::abs(point(a, 0).z() - point(b, 0).z()) < same_point);
  }

  /// Two ends alone join at any angle; among more, only those that run nearly straight on.
  bool pair_straightest(const std::vector<std::size_t>& ends) {
    double best = ends.size() == 2 ? 2 : -std::cos(25 * degree);
    std::optional<std::pair<std::size_t, std::size_t>> pair;
    for (const std::size_t a : ends) {
      for (const std::size_t b : ends) {
        if (!can_join(a, b) || inward(a).dot(inward(b)) >= best) continue;
        best = inward(a).dot(inward(b));
        pair = {a, b};
      }
    }
    if (!pair) return false;
    partners_[pair->first] = pair->second;
    partners_[pair->second] = pair->first;
    return true;
  }

  const std::vector<Line>& lines_;
  std::vector<std::size_t> partners_;
};

/// Moves the seam off the corner that it is at, so that the corner is rounded like any other.
void close(Line& line) {
  std::vector<Vec3>& points = line.points;
  if (points.size() < 4 || xy(points[1] - points[0]).norm() < 4 * same_point) return;
  points.back() = points.front();
  points.front() = mix(points[0], points[1], 0.5);
  points.push_back(points.front());
  line.levels.push_back(line.levels[1]);
  line.is_closed = true;
}

}  // namespace

std::vector<Line> join_lines(std::span<const RoadSource> sources) {
  std::vector<Line> parts;
  for (const RoadSource& source : sources) {
    Line line{&source, flatten(source.drawn)};
    if (line.points.size() >= 2) parts.push_back(std::move(line));
  }
  const Ends ends(parts);
  std::vector<Line> lines;
  std::vector<bool> taken(parts.size());
  for (std::size_t seed = 0; seed < parts.size(); ++seed) {
    if (taken[seed]) continue;
    std::size_t start = 2 * seed;
    while (ends.partner(start) != Ends::free && ends.partner(start) / 2 != seed)
      start = ends.partner(start) ^ 1U;
    Line& line = lines.emplace_back(Line{parts[seed].source, {}});
    std::size_t end = start;
    for (; end != Ends::free && !taken[end / 2]; end = ends.partner(end ^ 1U)) {
      taken[end / 2] = true;
      const std::vector<Vec3>& points = parts[end / 2].points;
      for (std::size_t i = 0; i < points.size(); ++i)
        append(line.points, points[end % 2 == 0 ? i : points.size() - 1 - i]);
      const DrawnRoad& drawn = parts[end / 2].source->drawn;
      line.levels.resize(line.points.size(), {drawn.layer, drawn.is_bridge});
    }
    if (end == start) close(line);
  }
  return lines;
}

}  // namespace wayside
