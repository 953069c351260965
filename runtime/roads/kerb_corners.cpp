#include "runtime/roads/kerb_corners.hpp"

namespace wayside {
namespace {

struct Corner {
  std::size_t vertex;
  double turn;  ///< Negative where the paving's edge turns inward.
};

/// A ring, measured along its edge.
class Perimeter {
 public:
  explicit Perimeter(const Ring& ring) : ring_(ring), distances_{0} {
    distances_.reserve(ring.size() + 1);
    for (std::size_t i = 0; i < ring.size(); ++i)
      distances_.push_back(distances_.back() + (vertex(i + 1) - ring[i]).norm());
  }

  [[nodiscard]] const Vec2& vertex(std::size_t i) const { return ring_[i % ring_.size()]; }
  [[nodiscard]] double distance(std::size_t i) const { return distances_[i]; }

  /// Going forwards; all the way round if they are the same.
  [[nodiscard]] double between(std::size_t from, std::size_t to) const {
    return distances_[to] - distances_[from] + (to <= from ? distances_.back() : 0);
  }

  [[nodiscard]] Vec2 at(double distance) const {
    distance -= std::floor(distance / distances_.back()) * distances_.back();
    const auto after = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance);
    const auto i = static_cast<std::size_t>(after - distances_.begin());
    return mix(vertex(i - 1), vertex(i),
               (distance - after[-1]) / std::max(*after - after[-1], 1e-12));
  }

 private:
  const Ring& ring_;
  std::vector<double> distances_;
};

std::vector<Corner> find_corners(const Ring& ring) {
  const double gentle = std::cos(15 * degree);
  std::vector<Corner> corners;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 in = (ring[i] - ring[(i + ring.size() - 1) % ring.size()]).normalized();
    const Vec2 out = (ring[(i + 1) % ring.size()] - ring[i]).normalized();
    if (in.dot(out) < gentle) corners.push_back({i, turn_between(in, out)});
  }
  return corners;
}

/// The conic from `a` to `b` that is tangent to both sides: a circle's arc if they are equally
/// long.
Ring conic(const Vec2& a, const Vec2& corner, const Vec2& b, double turn) {
  const double weight = std::max(std::cos(turn / 2), 0.1);
  const int steps = static_cast<int>(std::ceil(turn / (15 * degree) - 0.2)) + 1;
  Ring points;
  points.reserve(static_cast<std::size_t>(steps) + 2);
  for (int i = 0; i <= steps; ++i) {
    const double t = static_cast<double>(i) / steps;
    const Vec3 shares(square(1 - t), 2 * weight * t * (1 - t), square(t));
    points.emplace_back(corner +
                        ((a - corner) * shares[0] + (b - corner) * shares[2]) / shares.sum());
  }
  return points;
}

}  // namespace

Ring with_corners_merged(const Ring& ring) {
  constexpr double close = 3;  // metres
  const std::vector<Corner> corners = find_corners(ring);
  std::vector<std::optional<Vec2>> points(ring.begin(), ring.end());
  for (std::size_t i = 0; i < corners.size() && corners.size() > 4; ++i) {
    const auto at = [&](std::size_t ahead) { return corners[(i + ahead) % corners.size()]; };
    const Corner next = at(1).turn < 0 ? at(1) : at(2);
    const std::optional<Vec2> from = points[at(0).vertex];
    std::optional<Vec2>& to = points[next.vertex];
    if (at(0).turn > 0 || next.turn > 0 || !from || !to ||
        (ring[at(1).vertex] - *from).norm() + (*to - ring[at(1).vertex]).norm() > close)
      continue;
    to = (*from + *to) / 2;
    for (std::size_t gone = at(0).vertex; gone != next.vertex; gone = (gone + 1) % ring.size())
      points[gone].reset();
  }
  Ring merged;
  for (const std::optional<Vec2>& point : points) {
    if (point) merged.push_back(*point);
  }
  return merged.size() >= 3 ? merged : ring;
}

RoundedRing round_kerb_corners(const Ring& ring, double radius) {
  const Perimeter perimeter(ring);
  const std::vector<Corner> corners = find_corners(ring);
  if (corners.empty()) return {ring, {}};

  // A side is shared with the next fillet, or kept short of the next outward corner.
  const auto room = [&](const Corner& from, const Corner& to) {
    const double side = perimeter.between(from.vertex, to.vertex);
    return from.turn < 0 && to.turn < 0 ? side * 0.45 : std::max(side - 0.3, side / 2);
  };
  std::vector<std::pair<double, double>> tangents(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (corners[i].turn > 0) continue;
    const double target = radius * std::min(std::tan(-corners[i].turn / 2), 1.5);
    tangents[i] = {
        std::min(target, room(corners[(i + corners.size() - 1) % corners.size()], corners[i])),
        std::min(target, room(corners[i], corners[(i + 1) % corners.size()]))};
  }

  RoundedRing rounded;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto [vertex, turn] = corners[i];
    const auto [before, after] = tangents[i];
    if (turn > 0) {
      rounded.ring.push_back(ring[vertex]);
    } else {
      const double distance = perimeter.distance(vertex);
      Ring arc = conic(perimeter.at(distance - before), ring[vertex],
                       perimeter.at(distance + after), -turn);
      rounded.ring.insert(rounded.ring.end(), arc.begin(), arc.end());
      rounded.least_radius =
          std::min(rounded.least_radius, std::min(before, after) / std::tan(-turn / 2));
      arc.push_back(ring[vertex]);
      if (signed_area(arc) > 1e-4) rounded.fillets.push_back(std::move(arc));
    }
    const std::size_t next = (i + 1) % corners.size();
    const double side = perimeter.between(vertex, corners[next].vertex) - tangents[next].first;
    for (std::size_t j = (vertex + 1) % ring.size(); j != corners[next].vertex;
         j = (j + 1) % ring.size()) {
      const double along = perimeter.between(vertex, j);
      if (along > after + 0.2 && along < side - 0.2) rounded.ring.push_back(ring[j]);
    }
  }
  return rounded;
}

}  // namespace wayside
