#include "runtime/geometry/polygons/triangulate.hpp"

#include <bit>
#include <deque>

namespace wayside {
namespace {

/// Half-edges 3t, 3t + 1 and 3t + 2 go anticlockwise round triangle t.
class Triangulation {
 public:
  explicit Triangulation(std::vector<Vec2> points)
      : points_(std::move(points)), leaving_(points_.size() + 3, none) {
    Box2 box;
    for (const Vec2& point : points_) box.extend(point);
    const Vec2 centre = snapped(Vec2(box.center()));
    for (Vec2& point : points_) point -= centre;
    const double far = std::ceil(box.sizes().maxCoeff()) * 2 + 1;
    const auto first = static_cast<Id>(points_.size());
    points_.insert(points_.end(), {Vec2(-far, -far / 2), Vec2(far, -far / 2), Vec2(0, far)});
    edges_.reserve(points_.size() * 6);
    edges_.resize(3);
    set_triangle(0, first, first + 1, first + 2);
  }

  /// False if the point repeats another, or lies on a fixed edge.
  bool insert(std::uint32_t point) {
    const Id edge = locate(point);
    if (edge == none) return false;
    const Id a = from(edge);
    const Id b = from(next(edge));
    const Id c = from(previous(edge));
    const bool is_on_edge = side(a, b, point) == 0;
    if (is_on_edge &&
        (edges_[edge].fixed || points_[point] == points_[a] || points_[point] == points_[b]))
      return false;

    const std::array<Edge, 3> rim = {edges_[edge], edges_[next(edge)], edges_[previous(edge)]};
    const auto count = static_cast<Id>(edges_.size());
    const std::array<Id, 3> fan = {edge - edge % 3, count, count + 3};
    edges_.resize(count + 6);
    set_triangle(fan[0], a, b, point);
    set_triangle(fan[1], b, c, point);
    set_triangle(fan[2], c, a, point);
    for (std::size_t i = 0; i < 3; ++i) {
      link(fan[i], rim[i]);
      link(fan[i] + 1, {.twin = fan[(i + 1) % 3] + 2});
    }
    doubtful_.assign(fan.begin(), fan.end());
    if (is_on_edge) flip(fan[0]);  // removes the triangle that has no area
    improve();
    last_ = leaving_[point];
    return true;
  }

  /// Makes the edge from `a` to `b` a constraint. False if a point or another constraint is in the
  /// way.
  bool fix(std::uint32_t a, std::uint32_t b) {
    if (find(a, b) == none && !clear_way(a, b)) return false;
    const Id edge = find(a, b);
    if (edge == none || edges_[edge].fixed) return false;
    edges_[edge].fixed = edges_[edges_[edge].twin].fixed = true;
    seeds_.emplace_back(a, b);
    improve();
    return true;
  }

  /// The triangles on the left of the fixed edges; nothing if that region is also on their right.
  [[nodiscard]] std::optional<std::vector<Triangle>> enclosed() const {
    std::vector<bool> inside(edges_.size() / 3);
    std::vector<Id> open;
    for (const auto& [a, b] : seeds_) open.push_back(find(a, b));
    std::vector<Triangle> triangles;
    while (!open.empty()) {
      const Id first = open.back() - open.back() % 3;
      open.pop_back();
      if (inside[first / 3]) continue;
      inside[first / 3] = true;
      triangles.push_back({from(first), from(first + 1), from(first + 2)});
      for (Id edge = first; edge < first + 3; ++edge) {
        if (edges_[edge].twin == none) return std::nullopt;
        if (!edges_[edge].fixed) open.push_back(edges_[edge].twin);
      }
    }
    const auto is_right_inside = [&](const auto& seed) {
      return inside[find(seed.second, seed.first) / 3];
    };
    if (std::ranges::any_of(seeds_, is_right_inside)) return std::nullopt;
    return triangles;
  }

 private:
  using Id = std::uint32_t;
  static constexpr Id none = ~Id{0};

  struct Edge {
    Id from = none;
    Id twin = none;
    bool fixed = false;
  };

  static Id next(Id edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
  static Id previous(Id edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }
  [[nodiscard]] Id from(Id edge) const { return edges_[edge].from; }

  /// Positive if `c` is left of the line from `a` to `b`.
  [[nodiscard]] double side(Id a, Id b, Id c) const {
    return cross(points_[b] - points_[a], points_[c] - points_[a]);
  }

  void set_triangle(Id first, Id a, Id b, Id c) {
    for (const Id corner : {a, b, c}) {
      leaving_[corner] = first;
      edges_[first++] = {corner};
    }
  }

  /// Gives an edge the twin and the state of one that it replaces.
  void link(Id edge, const Edge& replaced) {
    edges_[edge].twin = replaced.twin;
    edges_[edge].fixed = replaced.fixed;
    if (replaced.twin != none) edges_[replaced.twin].twin = edge;
  }

  /// An edge of the triangle that holds the point: the one that it lies on, if any.
  [[nodiscard]] Id locate(Id point) const {
    Id edge = last_;
    for (std::size_t step = 0; step < edges_.size() * 4; ++step) {
      Id touched = edge;
      Id crossed = none;
      for (const Id candidate : {edge, next(edge), previous(edge)}) {
        const double at = side(from(candidate), from(next(candidate)), point);
        if (at == 0) touched = candidate;
        if (at < 0 && (crossed == none || step % 3 == 0))
          crossed = candidate;  // varied, so no walk circles
      }
      if (crossed == none) return touched;
      edge = edges_[crossed].twin;
    }
    return none;
  }

  [[nodiscard]] Id find(Id a, Id b) const {
    Id edge = leaving_[a];
    do {
      if (from(next(edge)) == b) return edge;
      edge = edges_[previous(edge)].twin;
    } while (edge != leaving_[a]);
    return none;
  }

  /// The ends of an edge, then the corners facing it on its left and on its right.
  [[nodiscard]] std::array<Id, 4> quad_of(Id edge) const {
    return {from(edge), from(next(edge)), from(previous(edge)), from(previous(edges_[edge].twin))};
  }

  [[nodiscard]] bool can_flip(Id edge) const {
    const auto [a, b, left, right] = quad_of(edge);
    return side(right, left, a) > 0 && side(right, left, b) < 0;
  }

  void flip(Id edge) {
    const Id twin = edges_[edge].twin;
    const auto [a, b, left, right] = quad_of(edge);
    const std::array<Edge, 4> rim = {edges_[previous(edge)], edges_[next(twin)],
                                     edges_[previous(twin)], edges_[next(edge)]};
    const Id one = edge - edge % 3;
    const Id other = twin - twin % 3;
    set_triangle(one, left, a, right);
    set_triangle(other, right, b, left);
    const std::array<Id, 4> outer = {one, one + 1, other, other + 1};
    for (std::size_t i = 0; i < 4; ++i) link(outer[i], rim[i]);
    link(one + 2, {.twin = other + 2});
    doubtful_.insert(doubtful_.end(), outer.begin(), outer.end());
  }

  /// Flips doubtful edges until each is Delaunay. Near ties are left, or rounding could flip an
  /// edge back and forth for ever.
  void improve() {
    while (!doubtful_.empty()) {
      const Id edge = doubtful_.back();
      doubtful_.pop_back();
      if (edges_[edge].fixed || edges_[edge].twin == none) continue;
      const auto [a, b, left, right] = quad_of(edge);
      const Vec2 p = points_[a] - points_[right];
      const Vec2 q = points_[b] - points_[right];
      const Vec2 r = points_[left] - points_[right];
      const Vec3 terms(p.squaredNorm() * cross(q, r), q.squaredNorm() * cross(r, p),
                       r.squaredNorm() * cross(p, q));
      if (terms.sum() > 1e-9 * terms.cwiseAbs().sum() && can_flip(edge)) flip(edge);
    }
  }

  /// Flips away every edge that crosses the line from `a` to `b`.
  bool clear_way(Id a, Id b) {
    const auto crosses = [&](Id p, Id q) { return side(a, b, p) * side(a, b, q) < 0; };
    Id edge = leaving_[a];
    while (side(a, b, from(next(edge))) >= 0 || side(a, b, from(previous(edge))) <= 0) {
      edge = edges_[previous(edge)].twin;
      if (edge == leaving_[a]) return false;
    }
    std::deque<std::pair<Id, Id>> crossing;
    for (edge = next(edge);;) {
      if (edges_[edge].fixed) return false;
      // `find` walks round its first point, which cannot be a corner of the enclosing triangle.
      // Those have the highest numbers, so the lower number comes first.
      crossing.emplace_back(std::minmax(edges_[edge].from, edges_[next(edge)].from));
      const Id twin = edges_[edge].twin;
      const Id beyond = from(previous(twin));
      if (beyond == b) break;
      if (side(a, b, beyond) == 0) return false;
      edge = side(a, b, beyond) > 0 ? next(twin) : previous(twin);
    }
    for (std::size_t idle = 0; !crossing.empty(); crossing.pop_front()) {
      const auto ends = crossing.front();
      edge = find(ends.first, ends.second);
      if (!can_flip(edge)) {
        if (++idle > crossing.size()) return false;
        crossing.push_back(ends);
        continue;
      }
      idle = 0;
      const auto [p, q, left, right] = quad_of(edge);
      flip(edge);
      if (crosses(left, right)) crossing.emplace_back(std::min(left, right), std::max(left, right));
    }
    return true;
  }

  std::vector<Vec2> points_;
  std::vector<Id> leaving_;  ///< For each point, an edge that starts there.
  std::vector<Edge> edges_;
  std::vector<Id> doubtful_;
  std::vector<std::pair<Id, Id>> seeds_;
  Id last_ = 0;
};

}  // namespace

std::optional<std::vector<Triangle>> triangulate(std::span<const Ring> rings,
                                                 std::span<const Vec2> inner) {
  std::vector<Vec2> points;
  for (const Ring& ring : rings) points.insert(points.end(), ring.begin(), ring.end());
  const auto outline_count = static_cast<std::uint32_t>(points.size());
  points.insert(points.end(), inner.begin(), inner.end());
  const auto count = static_cast<std::uint32_t>(points.size());
  if (outline_count < 3) return std::nullopt;

  // Coarse to fine: points taken in order along a line would each flip most of the edges so far.
  Triangulation mesh(std::move(points));
  for (std::uint32_t stride = std::bit_floor(outline_count); stride > 0; stride /= 2) {
    for (std::uint32_t point = stride - 1; point < outline_count; point += 2 * stride) {
      if (!mesh.insert(point)) return std::nullopt;
    }
  }
  std::uint32_t first = 0;
  for (const Ring& ring : rings) {
    const auto size = static_cast<std::uint32_t>(ring.size());
    for (std::uint32_t i = 0; i < size; ++i) {
      if (!mesh.fix(first + i, first + (i + 1) % size)) return std::nullopt;
    }
    first += size;
  }
  for (std::uint32_t point = outline_count; point < count; ++point) mesh.insert(point);
  return mesh.enclosed();
}

}  // namespace wayside
