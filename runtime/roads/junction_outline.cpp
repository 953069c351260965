#include "runtime/roads/junction_outline.hpp"

#include <set>

#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/roads/footprint.hpp"

namespace wayside {
namespace {

constexpr double least_edge = 0.05;  // metres

/// Where an arm sits in a ring: from the vertex at its right corner to that at its left.
struct Mouth {
  std::uint32_t arm;
  std::size_t first;
  std::size_t last;
  Ring vertices;
};

/// Nothing unless the ring runs straight from one corner of the arm to the other.
std::optional<Mouth> find_mouth(const Ring& ring, std::uint32_t number, const Ring& vertices) {
  constexpr double tolerance = 0.1;
  const auto nearest = [&](const Vec2& point) {
    const auto found = std::ranges::min_element(
        ring, {}, [&](const Vec2& vertex) { return (vertex - point).squaredNorm(); });
    return static_cast<std::size_t>(found - ring.begin());
  };
  const Vec2& right = vertices.front();
  const Vec2& left = vertices.back();
  const Mouth mouth{number, nearest(right), nearest(left), vertices};
  if ((ring[mouth.first] - right).norm() > tolerance ||
      (ring[mouth.last] - left).norm() > tolerance)
    return std::nullopt;
  for (std::size_t i = mouth.first; i != mouth.last; i = (i + 1) % ring.size()) {
    if (offset_to_segment(ring[i], right, left).norm() > tolerance) return std::nullopt;
  }
  return mouth;
}

/// Puts the rings together again from exact mouths and evenly divided kerbs.
class Outline {
 public:
  explicit Outline(Junction& junction) : junction_(junction) {}

  void add(const Ring& ring, std::vector<Mouth> mouths) {
    first_ = count_;
    rings_.emplace_back();
    if (mouths.empty()) {
      push(snapped(ring.front()));
      add_kerb(ring, 0, 0, snapped(ring.front()), std::nullopt);
    }
    std::ranges::sort(mouths, {}, &Mouth::first);
    for (std::size_t i = 0; i < mouths.size(); ++i) {
      const Mouth& next = mouths[(i + 1) % mouths.size()];
      junction_.arms[mouths[i].arm].first_vertex = count_;
      for (const Vec2& vertex : mouths[i].vertices) push(vertex);
      add_kerb(ring, mouths[i].last, next.first, next.vertices.front(),
               std::pair(mouths[i].arm, next.arm));
    }
    junction_.kerbs.back().vertices.back() = first_;
  }

  [[nodiscard]] const std::vector<Ring>& rings() const { return rings_; }

 private:
  void push(const Vec2& point) {
    rings_.back().push_back(point);
    ++count_;
  }

  void divide_up_to(const Vec2& point) {
    const Vec2 from = rings_.back().back();
    const int steps = static_cast<int>(std::ceil((point - from).norm() / (station_step + 1.5)));
    for (int i = 1; i < steps; ++i) push(snapped(mix(from, point, static_cast<double>(i) / steps)));
  }

  /// From the last point pushed, through the ring's vertices between two, up to `end`.
  void add_kerb(const Ring& ring, std::size_t after, std::size_t before, const Vec2& end,
                decltype(Kerb::arms) arms) {
    const std::uint32_t start = count_ - 1;
    for (std::size_t i = (after + 1) % ring.size(); i != before; i = (i + 1) % ring.size()) {
      if (std::min((ring[i] - rings_.back().back()).norm(), (ring[i] - end).norm()) < least_edge)
        continue;
      divide_up_to(ring[i]);
      push(snapped(ring[i]));
    }
    divide_up_to(end);
    Kerb& kerb = junction_.kerbs.emplace_back(Kerb{{}, arms});
    kerb.vertices.reserve(count_ - start + 1);
    for (std::uint32_t vertex = start; vertex <= count_; ++vertex) kerb.vertices.push_back(vertex);
  }

  Junction& junction_;
  std::vector<Ring> rings_;
  std::uint32_t first_ = 0;
  std::uint32_t count_ = 0;
};

/// Points along the centre lines, so that the surface can follow the slope between the kerbs.
std::vector<Vec2> inner_points(const Junction& junction, std::span<const Road> roads) {
  constexpr double cell = 1.5;
  std::vector<Vec2> points;
  std::set<std::pair<long, long>> taken;
  for (const auto& [road, interval] : junction.pieces) {
    const int steps = static_cast<int>(std::round(interval.length() / station_step));
    for (int i = 1; i < steps; ++i) {
      const Vec2 point = snapped(
          roads[road].at(mix(interval.from, interval.to, static_cast<double>(i) / steps)).position);
      if (taken.emplace(std::lround(point.x() / cell), std::lround(point.y() / cell)).second)
        points.push_back(point);
    }
  }
  return points;
}

/// Whether it is a metre across or more, on the whole.
bool is_island(const Ring& ring) {
  double perimeter = 0;
  for (std::size_t i = 0; i < ring.size(); ++i)
    perimeter += (ring[(i + 1) % ring.size()] - ring[i]).norm();
  return std::abs(signed_area(ring)) > 0.26 * perimeter;
}

bool fill(Junction& junction, std::span<const Road> roads, const std::vector<Ring>& rings) {
  junction.kerbs.clear();
  std::vector<std::vector<Mouth>> mouths(rings.size());
  for (std::uint32_t number = 0; number < junction.arms.size(); ++number) {
    const Arm& arm = junction.arms[number];
    const Preset& preset = roads[arm.road].preset();
    const Station station = roads[arm.road].at(arm.distance);
    Ring vertices(preset.section.size());
    for (std::size_t i = 0; i < vertices.size(); ++i)
      vertices[i] = xy(paving_vertex(station, preset, section_index(arm, preset, i)));
    std::optional<Mouth> mouth;
    for (std::size_t i = 0; i < rings.size() && !mouth; ++i) {
      mouth = find_mouth(rings[i], number, vertices);
      if (mouth) mouths[i].push_back(*mouth);
    }
    if (!mouth) return false;
  }

  Outline outline(junction);
  for (std::size_t i = 0; i < rings.size(); ++i) {
    // An island too small to be one is what is left of a gap that was just wide enough.
    if (!mouths[i].empty() || is_island(rings[i])) outline.add(rings[i], std::move(mouths[i]));
  }
  const std::vector<Vec2> inner = inner_points(junction, roads);
  std::optional<std::vector<Triangle>> triangles = triangulate(outline.rings(), inner);
  if (!triangles) return false;
  junction.triangles = std::move(*triangles);
  for (const Ring& ring : outline.rings()) {
    for (const Vec2& point : ring) junction.vertices.push_back(raised(point, 0));
  }
  for (const Vec2& point : inner) junction.vertices.push_back(raised(point, 0));
  return true;
}

}  // namespace

std::vector<Arm> list_arms(const Junction& junction, std::span<const Road> roads) {
  std::vector<Arm> arms;
  for (const auto& [road, interval] : junction.pieces) {
    if (interval.from > roads[road].start()) arms.push_back({road, interval.from, false});
    if (interval.to < roads[road].end()) arms.push_back({road, interval.to, true});
  }
  return arms;
}

Key outline_key(const Junction& junction, std::span<const Road> roads) {
  Digest digest(junction.attempt);
  for (const auto& [number, interval] : junction.pieces) {
    const Road& road = roads[number];
    const Preset& preset = road.preset();
    digest.add(interval.from, interval.to, interval.from == road.start(), interval.to == road.end(),
               road.is_closed, preset.section, preset.border.sidewalk, preset.kerb_radius);
    for (const Station& station :
         road.around({interval.from - station_step, interval.to + station_step}))
      digest.add(std::array{station.position.x(), station.position.y(), station.heading.x(),
                            station.heading.y(), station.distance});
  }
  return digest.key();
}

void triangulate_junction(Junction& junction, std::span<const Road> roads) {
  if (const std::optional<Ring> ring = simple_footprint(junction, roads);
      ring && fill(junction, roads, {*ring}))
    return;
  const Region footprint = general_footprint(junction, roads);
  if (fill(junction, roads, without_narrow_gaps(footprint, junction, roads)) ||
      junction.attempt == 0)
    return;
  // Longer trims do not help where two arms run on side by side, nearer than another's sidewalks.
  junction.is_cramped = true;
  fill(junction, roads, without_narrow_gaps(footprint, junction, roads));
}

}  // namespace wayside
