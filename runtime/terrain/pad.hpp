#pragma once

#include <span>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// A tilted rectangle under a piece of paving, which the terrain must stay below.
struct Pad {
  Vec2 centre = Vec2::Zero();
  Vec2 heading = Vec2::UnitY();
  Vec2 half_size = Vec2::Zero();  ///< Across, then along.
  double height = infinity;       ///< At the centre.
  Vec2 tilt = Vec2::Zero();       ///< Rise per metre to the right, then ahead.
  float cut_slope = 1;            ///< Rise per metre of the banks beside it.
  float fill_slope = 1;
  bool is_deck = false;  ///< The terrain is not raised to meet a deck.

  [[nodiscard]] Vec2 local(const Vec2& point) const {
    const Vec2 offset = point - centre;
    return {offset.dot(right_of(heading)), offset.dot(heading)};
  }

  /// Enlarges and lowers the pad until it lies under this point of the paving.
  void cover(const Vec3& point) {
    const Vec2 at = local(xy(point));
    half_size = half_size.cwiseMax(at.cwiseAbs());
    height = std::min(height, point.z() - tilt.dot(at));
  }

  /// On the map; 0 inside.
  [[nodiscard]] double distance_to(const Vec2& point) const {
    return (local(point).cwiseAbs() - half_size).cwiseMax(0.0).norm();
  }

  /// The height of the pad's point that is nearest to `point`.
  [[nodiscard]] double height_near(const Vec2& point) const {
    return height + tilt.dot(local(point).cwiseMax(-half_size).cwiseMin(half_size));
  }

  /// How far a ray goes before it is over the pad; infinity if it misses.
  [[nodiscard]] double way_in(const Vec2& from, const Vec2& direction) const {
    const Eigen::Array2d start = local(from);
    const Eigen::Array2d per_metre = 1 / (local(centre + direction).array() + 1e-12);
    const Eigen::Array2d low = (-half_size.array() - start) * per_metre;
    const Eigen::Array2d high = (half_size.array() - start) * per_metre;
    const double way = std::max(0.0, low.min(high).maxCoeff());
    return way <= low.max(high).minCoeff() ? way : infinity;
  }

  /// The box round a rectangle of the given half size, placed as this one is.
  [[nodiscard]] Box2 bounds(const Vec2& half) const {
    const Vec2 extent = right_of(heading).cwiseAbs() * half.x() + heading.cwiseAbs() * half.y();
    return {centre - extent, centre + extent};
  }
};

}  // namespace wayside
