#include "runtime/roads/kerb_edge.hpp"

#include "runtime/geometry/box_tree.hpp"

namespace wayside {
namespace {

/// A gentle corner is mitred. A sharp one fans out, so that the sidewalk reaches no further than
/// it is wide; and a spike is cut across, since another may face it.
void add_corner(const Vec3& before, const Vec3& at, const Vec3& after, double distance,
                std::vector<EdgePoint>& edge) {
  const Vec2 in = right_of(xy(at - before).normalized());
  const Vec2 out = right_of(xy(after - at).normalized());
  const auto add = [&](const Vec2& outward) { edge.push_back({at, raised(outward, 0), distance}); };
  if (cross(in, out) < 0 || in.dot(out) > 0.8) {
    add((in + out) / std::max(1 + in.dot(out), 0.6));
    return;
  }
  add(in);
  if (in.dot(out) > -0.1) add((in + out).normalized());
  add(out);
}

/// Points in a box along the edges of a junction's paving, and of the start of its arms.
std::vector<Box2> edge_probes(const Junction& junction, std::span<const Road> roads,
                              const Box2& box) {
  std::vector<Box2> probes;
  const auto add = [&](const Vec3& from, const Vec3& to) {
    if (!box.intersects(Box2(xy(from)).extend(xy(to)))) return;
    const int steps = 1 + static_cast<int>(2 * xy(to - from).norm());
    for (int step = 0; step <= steps; ++step)
      probes.emplace_back(xy(mix(from, to, static_cast<double>(step) / steps)));
  };
  for (const Kerb& kerb : junction.kerbs) {
    for (std::size_t i = 1; i < kerb.vertices.size(); ++i)
      add(junction.vertices[kerb.vertices[i - 1]], junction.vertices[kerb.vertices[i]]);
  }

  for (const Arm& arm : junction.arms) {
    const Road& road = roads[arm.road];
    const std::vector<Station> stations = road.between(arm.approach(road, Junction::arm_reach));
    for (std::size_t i = 1; i < stations.size(); ++i) {
      for (const double offset : {-road.preset().half_width(), road.preset().half_width()})
        add(stations[i - 1].point(offset, 0), stations[i].point(offset, 0));
    }
  }
  return probes;
}

/// Whether a kerb may carry one road's sidewalk along another, which was given no room for it.
bool lends_sidewalks(const Junction& junction, std::span<const Road> roads) {
  const auto sidewalk = [&](const Piece& piece) {
    return roads[piece.road].preset().border.sidewalk;
  };
  return junction.pieces.size() > 2 &&
         std::ranges::adjacent_find(junction.pieces, std::not_equal_to(), sidewalk) !=
             junction.pieces.end();
}

/// Narrows a sidewalk to the widest disc that fits beside each point without touching any paving.
void fit_sidewalk(std::span<EdgePoint> edge, const Junction& junction,
                  std::span<const Road> roads) {
  const auto beside = [](const EdgePoint& point) {
    return box_around(xy(point.position), 2.5 * point.sidewalk);
  };
  Box2 box;
  for (const EdgePoint& point : edge) box.extend(beside(point));
  const std::vector<Box2> probes = edge_probes(junction, roads, box);
  const BoxTree tree(probes);
  for (EdgePoint& point : edge) {
    tree.each_in(beside(point), [&](std::uint32_t probe) {
      const Vec2 offset = probes[probe].min() - xy(point.position);
      const double ahead = offset.dot(xy(point.outward));
      if (ahead > 0.15)
        point.sidewalk = std::min(point.sidewalk, 0.9 * offset.squaredNorm() / (2 * ahead));
    });
  }
}

}  // namespace

const Preset& preset_along(const Kerb& kerb, const Junction& junction,
                           std::span<const Road> roads) {
  const auto sidewalk = [&](const auto& part) { return roads[part.road].preset().border.sidewalk; };
  if (!kerb.arms) return roads[std::ranges::max(junction.pieces, {}, sidewalk).road].preset();
  return roads[std::ranges::max(junction.arms[kerb.arms->first], junction.arms[kerb.arms->second],
                                {}, sidewalk)
                   .road]
      .preset();
}

std::vector<EdgePoint> edge_along(const Kerb& kerb, const Junction& junction,
                                  std::span<const Road> roads) {
  const std::size_t last = kerb.vertices.size() - 1;
  const auto at = [&](std::size_t i) -> const Vec3& { return junction.vertices[kerb.vertices[i]]; };
  const auto at_arm = [&](const Arm& arm, bool is_leaving) {
    return edge_point(roads[arm.road].at(arm.distance), roads[arm.road].preset(),
                      arm.leads_on != is_leaving);
  };
  const EdgePoint plain =
      edge_point({Vec2::Zero(), Vec2::UnitY()}, preset_along(kerb, junction, roads), true);
  const EdgePoint start = kerb.arms ? at_arm(junction.arms[kerb.arms->first], true) : plain;
  const EdgePoint end = kerb.arms ? at_arm(junction.arms[kerb.arms->second], false) : plain;

  std::vector<EdgePoint> edge;
  edge.reserve(last + 1);
  double distance = 0;
  for (std::size_t i = 0; i <= last; ++i) {
    if (i > 0) distance += (at(i) - at(i - 1)).norm();
    if (kerb.arms && (i == 0 || i == last)) {
      edge.push_back({at(i), i == 0 ? start.outward : end.outward, distance});
    } else {
      add_corner(at(i > 0 ? i - 1 : last - 1), at(i), at(i < last ? i + 1 : 1), distance, edge);
    }
  }
  if (!kerb.arms)
    edge.erase(std::ranges::find(edge, distance, &EdgePoint::distance) + 1, edge.end());
  // The wider sidewalk goes round the corner, and narrows over the last few metres.
  const double taper = std::min(distance, 6.0);
  for (EdgePoint& point : edge) {
    const double t =
        smoothstep(start.sidewalk > end.sidewalk ? 1 - (distance - point.distance) / taper
                                                 : point.distance / taper);
    point.sidewalk = mix(start.sidewalk, end.sidewalk, t);
    point.kerb_height = mix(start.kerb_height, end.kerb_height, t);
    point.verge = mix(start.verge, end.verge, t);
  }
  if (junction.is_cramped || lends_sidewalks(junction, roads))
    fit_sidewalk(kerb.arms ? std::span(edge).subspan(1, edge.size() - 2) : edge, junction, roads);
  return edge;
}

}  // namespace wayside
