#pragma once

#include <memory>

#include "runtime/geometry/polygon.hpp"

struct GEOSGeom_t;

namespace wayside {

/// Any area of the map, held by GEOS. It stays on the thread that made it.
class Region {
 public:
  /// Adds outlines, none of which crosses itself.
  void add(std::span<const Ring> outlines);

  /// Rolls a disc round the outside, and fills all that it cannot reach.
  void close(double radius);

  /// Without the vertices that change the edge by less than `tolerance`.
  [[nodiscard]] std::vector<Ring> rings(double tolerance) const;

  struct Destroy {
    void operator()(GEOSGeom_t* geometry) const;
  };

 private:
  std::unique_ptr<GEOSGeom_t, Destroy> geometry_;
};

Ring convex_hull(std::span<const Vec2> points);

}  // namespace wayside
