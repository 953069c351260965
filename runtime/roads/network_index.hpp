#pragma once

#include "runtime/geometry/box_tree.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// Finds a network's parts by place. They are numbered: the stretches, then the junctions.
class NetworkIndex {
 public:
  explicit NetworkIndex(const Network& network);

  /// The parts whose bounds meet an area, in order.
  [[nodiscard]] std::vector<std::uint32_t> parts_in(const Box2& area) const;
  /// No less than the distance to the nearest road on the ground; infinity if there is none.
  [[nodiscard]] double way_to_road(const Vec2& point) const;

 private:
  const Network& network_;
  BoxTree tree_;
};

/// Each holds all the paving and sidewalks, and is known before any outline is.
Box2 bounds_of(const Road& road, const Interval& interval);
Box2 bounds_of(const Junction& junction, std::span<const Road> roads);

}  // namespace wayside
