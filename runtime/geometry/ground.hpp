#pragma once

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// What things stand on: the terrain once it is shaped to the roads.
class Ground {
 public:
  virtual ~Ground() = default;

  [[nodiscard]] virtual double height_at(const Vec2& point) const = 0;

  /// How far the terrain's mesh may lie under that height.
  [[nodiscard]] virtual double tolerance() const = 0;

  /// Distance on the map to the nearest paving that passes under a point; at most `reach`.
  [[nodiscard]] virtual double distance_to_road_below(const Vec3& point, double reach) const = 0;
};

}  // namespace wayside
