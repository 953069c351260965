#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// A fixed set of boxes, packed along a Z-order curve into a tree for searching.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(std::span<const Box2> boxes);

  /// Calls `visit(index)` for each box that meets `area`, in an order that is always the same.
  template <class Visit>
  void each_in(const Box2& area, const Visit& visit) const {
    descend([&](const Box2& box) { return meets(box, area); }, visit);
  }

  [[nodiscard]] bool has_any_in(const Box2& area) const {
    bool is_found = false;
    descend([&](const Box2& box) { return !is_found && meets(box, area); },
            [&](std::uint32_t /*index*/) { is_found = true; });
    return is_found;
  }

  /// A nearest-neighbour search: gives the least `distance(index)`, or `bound` if none is less. An
  /// item must be no nearer to the point than its box is.
  template <class Distance>
  double least(const Vec2& point, double bound, const Distance& distance) const {
    descend(
        [&](const Box2& box) { return squared_gap(box, point) <= square(std::max(bound, 0.0)); },
        [&](std::uint32_t index) { bound = std::min(bound, distance(index)); });
    return bound;
  }

 private:
  static constexpr std::size_t branching = 4;
  static constexpr std::size_t most_on_top = 24;  // so few boxes are quicker to scan than to nest

  static bool meets(const Box2& a, const Box2& b) {
    return (a.min().cwiseMax(b.min()) - a.max().cwiseMin(b.max())).maxCoeff() <= 0;
  }
  static double squared_gap(const Box2& box, const Vec2& point) {
    return (box.min() - point).cwiseMax(point - box.max()).cwiseMax(0.0).squaredNorm();
  }

  template <class Enter, class Visit>
  void descend(const Enter& enter, const Visit& visit) const {
    if (!levels_.empty()) descend(levels_.size() - 1, 0, most_on_top, enter, visit);
  }

  template <class Enter, class Visit>
  void descend(std::size_t level, std::size_t first, std::size_t count, const Enter& enter,
               const Visit& visit) const {
    const std::vector<Box2>& boxes = levels_[level];
    const std::size_t end = std::min(first + count, boxes.size());
    for (std::size_t i = first; i < end; ++i) {
      if (!enter(boxes[i])) continue;
      if (level == 0) {
        visit(order_[i]);
      } else {
        descend(level - 1, i * branching, branching, enter, visit);
      }
    }
  }

  std::vector<std::uint32_t> order_;
  std::vector<std::vector<Box2>> levels_;  ///< Leaves first.
};

}  // namespace wayside
