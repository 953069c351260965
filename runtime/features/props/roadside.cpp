#include "runtime/features/props/roadside.hpp"

#include "runtime/bind/roads/road_preset.hpp"
#include "runtime/geometry/polygons/polyline.hpp"

namespace wayside {
namespace {

/// In a steep, tight bend a deck is twisted, and the diagonals of a slab's wide quads would rise
/// through the paving. This lowers the line by as much as they would.
void sink_twists(std::span<const Station> stations, double half_width, std::span<Vec3> line) {
  constexpr double cover = 0.005;  // metres that slabs lie under the paving in any case
  double before = 0;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const Station& from = stations[i];
    const Station& to = stations[std::min(i + 1, stations.size() - 1)];
    const double skew = half_width * std::abs(to.turned - from.turned) /
                        std::max(to.distance - from.distance, 1e-3);
    const double twist = std::abs(to.height - from.height) * std::min(skew, 1.0);
    line[i].z() -= std::max(0.0, std::max(before, twist) - cover);
    before = twist;
  }
}

}  // namespace

Path path_along(const Road& road, const Interval& interval, double start, Arena& arena,
                const DeckProfile* profile) {
  constexpr double tolerance = 0.005;
  const std::vector<Station> stations = road.between(interval);
  const double rise = road.preset().lowest_rise();
  std::vector<Vec3> line;
  for (const Station& station : stations) line.push_back(station.point(0, rise));
  if (profile != nullptr) sink_twists(stations, road.preset().outer_half_width(), line);
  const std::vector<std::size_t> kept = simplify(line, tolerance);
  return Path::of(kept.size(), arena, [&](std::size_t i) {
    const Station& station = stations[kept[i]];
    return Point{.position = line[kept[i]],
                 .heading = station.heading,
                 .station = station.distance - start,
                 .deck = line[kept[i]].z(),
                 .profile = profile};
  });
}

Kernel kernel_at(const Road& road, const Interval& interval, const Ground& ground, Canvas& canvas) {
  Kernel kernel = canvas.kernel(canvas.arena(), 1, ground);
  // Random numbers follow the place on the map, so a change further up the road changes none here.
  const Vec2 middle = road.at(interval.middle()).position / 16;
  bind_road(kernel, road.drawn());
  kernel.bind(Input::place, mix_cell(0, std::lround(middle.x()), std::lround(middle.y())));
  return kernel;
}

PropRules::PropRules(const Program& program) : program_(program) {
  for (const Node& node : program.nodes) {
    reads_station_.push_back(
        (node.op != nullptr && node.op->name == ".station") ||
        std::ranges::any_of(node.arguments, [&](NodeId id) -> bool { return reads_station_[id]; }));
  }
}

std::optional<PropRule> PropRules::of(const Road& road, const Formula<Shape>& parts) const {
  const NodeId id = parts.property->node;
  const Node& node = program_.nodes[id];
  if (node.form == Form::constant && node.value.as<Shape>().triangles == 0) return std::nullopt;
  return PropRule{parts, parts.rule->name, reads_station_[id] ? road.start() : 0};
}

}  // namespace wayside
