#include "runtime/roads/network_index.hpp"

#include <tbb/parallel_for.h>

namespace wayside {

Box2 bounds_of(const Road& road, const Interval& interval) {
  Box2 box;
  for (const Station& station : road.around(interval)) box.extend(station.position);
  return grown(box, road.preset().outer_half_width());
}

Box2 bounds_of(const Junction& junction, std::span<const Road> roads) {
  Box2 box;
  double sidewalk = 0;
  for (const auto& [road, interval] : junction.pieces) {
    box.extend(bounds_of(roads[road], interval));
    sidewalk = std::max(sidewalk, roads[road].preset().border.sidewalk);
  }
  return grown(box, sidewalk);
}

NetworkIndex::NetworkIndex(const Network& network) : network_(network) {
  const std::size_t stretches = network.stretches.size();
  std::vector<Box2> boxes(stretches + network.junctions.size());
  tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t i) {
    boxes[i] = i < stretches ? bounds_of(network.roads[network.stretches[i].road],
                                         network.stretches[i].interval)
                             : bounds_of(network.junctions[i - stretches], network.roads);
  });
  tree_ = BoxTree(boxes);
}

std::vector<std::uint32_t> NetworkIndex::parts_in(const Box2& area) const {
  std::vector<std::uint32_t> parts;
  tree_.each_in(area, [&](std::uint32_t part) { parts.push_back(part); });
  std::ranges::sort(parts);
  return parts;
}

double NetworkIndex::way_to_road(const Vec2& point) const {
  return tree_.least(point, infinity, [&](std::uint32_t part) {
    if (part >= network_.stretches.size() || network_.stretches[part].is_deck) return infinity;
    const Stretch& stretch = network_.stretches[part];
    double least = infinity;
    for (const Station& station : network_.roads[stretch.road].between(stretch.interval))
      least = std::min(least, (station.position - point).norm());
    return least;
  });
}

}  // namespace wayside
