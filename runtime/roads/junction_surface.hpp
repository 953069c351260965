#pragma once

#include "runtime/geometry/box_tree.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

/// A smooth surface through a junction's centre lines: at each point, the plane that best fits the
/// stations around it (moving least squares; Lancaster and Salkauskas, 1981).
class JunctionSurface {
 public:
  JunctionSurface() = default;
  JunctionSurface(const Junction& junction, std::span<const Road> roads);

  struct Plane {
    double height;
    Vec2 gradient;
  };
  [[nodiscard]] Plane at(const Vec2& point) const;

 private:
  struct Sample {
    Vec3 position;
    Vec2 heading;
    double grade;
    double weight;
  };
  class Fit;

  std::vector<Sample> samples_;
  BoxTree tree_;
  double radius_ = 0;
  Vec2 overall_gradient_ = Vec2::Zero();
};

/// Lifts the vertices onto the surface, bent near each arm to meet its road exactly.
void raise_junction(Junction& junction, const JunctionSurface& surface,
                    std::span<const Road> roads);

}  // namespace wayside
