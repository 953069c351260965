#include "runtime/geometry/box_tree.hpp"

#include <tbb/parallel_sort.h>

namespace wayside {
namespace {

/// Moves bit i of 16 to place 2i, so that two coordinates interleave into a Morton code.
std::uint64_t spread(double value) {
  auto bits = static_cast<std::uint64_t>(value);
  bits = (bits | bits << 8U) & 0x00ff00ffU;
  bits = (bits | bits << 4U) & 0x0f0f0f0fU;
  bits = (bits | bits << 2U) & 0x33333333U;
  return (bits | bits << 1U) & 0x55555555U;
}

}  // namespace

BoxTree::BoxTree(std::span<const Box2> boxes) {
  if (boxes.empty()) return;
  Box2 all;
  for (const Box2& box : boxes) all.extend(box);
  const double scale = 65535 / std::max(all.sizes().maxCoeff(), 1.0);
  std::vector<std::uint64_t> keys(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Vec2 at = (boxes[i].center() - all.min()) * scale;
    keys[i] = (spread(at.x()) | spread(at.y()) << 1U) << 32U | i;
  }
  if (keys.size() > most_on_top) tbb::parallel_sort(keys);

  std::vector<Box2>& leaves = levels_.emplace_back();
  leaves.reserve(keys.size());
  order_.reserve(keys.size());
  for (const std::uint64_t key : keys)
    leaves.push_back(boxes[order_.emplace_back(static_cast<std::uint32_t>(key))]);
  while (levels_.back().size() > most_on_top) {
    const std::vector<Box2>& below = levels_.back();
    std::vector<Box2> level((below.size() + branching - 1) / branching);
    for (std::size_t i = 0; i < below.size(); ++i) level[i / branching].extend(below[i]);
    levels_.push_back(std::move(level));
  }
}

}  // namespace wayside
