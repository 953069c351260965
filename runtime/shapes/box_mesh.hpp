#pragma once

// Most of a bridge is posts and beams. These are boxes, whose six faces can be worked out at once,
// several times faster than those of any other loft.

#include "runtime/shapes/shape.hpp"

namespace wayside {

inline bool is_box(const Loft& loft) {
  return loft.frames.size() == 2 && !loft.section->is_round &&
         std::ranges::equal(loft.section->cap, rectangle_cap);
}

/// `points` are the section's corners in the first frame and then in the second, in the mesh's
/// axes.
void add_box(const Loft& loft, std::span<const Float3, 8> points, Mesh& mesh);

}  // namespace wayside
