#include "runtime/roads/blocks.hpp"

#include <map>

#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/roads/kerb_edge.hpp"

namespace wayside {
namespace {

/// A place where two edges of the paving meet: a road, a distance along it, and its right or left.
using Joint = std::tuple<std::uint32_t, double, bool>;

/// An edge with the paving on its left.
struct Edge {
  Joint end;
  std::vector<Vec3> points = {};
  bool is_over_road = false;
};

std::multimap<Joint, Edge> edges_of(const Network& network) {
  std::multimap<Joint, Edge> edges;
  const auto joint = [&](std::uint32_t number, double distance, bool is_right) {
    const Road& road = network.roads[number];
    const bool is_end = distance == road.start() || distance == road.end();
    // A closed road's two ends are one place; at a dead end, the two sides are.
    return road.is_closed ? Joint(number, is_end ? road.start() : distance, is_right)
                          : Joint(number, distance, is_end || is_right);
  };
  for (const Stretch& stretch : network.stretches) {
    const Road& road = network.roads[stretch.road];
    const auto [from, to] = stretch.interval;
    for (const bool is_right : {true, false}) {
      Edge edge{joint(stretch.road, is_right ? to : from, is_right), {}, stretch.is_over_road};
      for (const Station& station : road.between(stretch.interval))
        edge.points.push_back(edge_point(station, road.preset(), is_right).outer_side());
      if (!is_right) std::ranges::reverse(edge.points);
      edges.emplace(joint(stretch.road, is_right ? from : to, is_right), std::move(edge));
    }
  }
  for (const Junction& junction : network.junctions) {
    for (const Kerb& kerb : junction.kerbs) {
      if (!kerb.arms) continue;
      const Arm& from = junction.arms[kerb.arms->first];
      const Arm& to = junction.arms[kerb.arms->second];
      Edge edge{joint(to.road, to.distance, to.leads_on)};
      for (const EdgePoint& point : edge_along(kerb, junction, network.roads))
        edge.points.push_back(point.outer_side());
      edges.emplace(joint(from.road, from.distance, !from.leads_on), std::move(edge));
    }
  }
  return edges;
}

}  // namespace

std::vector<std::vector<Vec3>> find_blocks(const Network& network) {
  constexpr double tolerance = 0.1;
  std::multimap<Joint, Edge> edges = edges_of(network);
  std::vector<std::vector<Vec3>> blocks;
  while (!edges.empty()) {
    std::vector<Vec3> loop;
    bool is_over_road = false;
    for (auto next = edges.begin(); next != edges.end();) {
      const Edge edge = std::move(edges.extract(next).mapped());
      loop.insert(loop.end(), edge.points.begin(), edge.points.end());
      is_over_road |= edge.is_over_road;
      next = edges.find(edge.end);
    }
    std::ranges::reverse(loop);
    std::vector<Vec3> block;
    Ring ring;
    for (const std::size_t kept : simplify(loop, tolerance)) {
      if (block.empty() || (loop[kept] - block.front()).norm() > tolerance)
        ring.push_back(xy(block.emplace_back(loop[kept])));
    }
    if (!is_over_road && signed_area(ring) > 0) blocks.push_back(std::move(block));
  }
  return blocks;
}

}  // namespace wayside
