#pragma once

#include "runtime/geometry/ground.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// Three pieces that each run north, with the road's centre line on the y axis at height 0.
struct Kit {
  const Shape* start;
  const Shape* middle;
  const Shape* end;
  /// The road that it was made for. By default, the gap between what stands up on its two sides.
  std::optional<double> width;
};

/// Lays the start, as many middles as fit best, and the end along a path. The road's part of the
/// kit is stretched to `width`, and what lies outside that only moves. Piers stay upright, get a
/// level foot in the ground, and are left out where they would stand on a road.
Shape bend(const Kit& kit, const Path& path, double width, const Ground& ground, Arena& arena);

}  // namespace wayside
