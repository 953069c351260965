#pragma once

#include "runtime/geometry/vectors.hpp"

namespace wayside {

struct Camera {
  Vec3 eye;
  Vec3 target;
  double half_height = 0.36;  ///< Of the picture, one metre from the eye.

  /// Its columns point to the right, up, and ahead.
  [[nodiscard]] Eigen::Matrix3d axes() const {
    const Vec3 ahead = (target - eye).normalized();
    const Vec3 right =
        xy(ahead).norm() > 1e-6 ? raised(right_of(xy(ahead)).normalized(), 0) : Vec3::UnitX();
    Eigen::Matrix3d columns;
    columns << right, right.cross(ahead), ahead;
    return columns;
  }

  /// Looks at a box from a direction, as closely as shows `share` of it.
  static Camera framing(const Eigen::AlignedBox3d& box, const Vec3& from, double half_height,
                        double aspect, double share) {
    Camera camera{box.center() + from.normalized(), box.center(), half_height};
    double distance = 1e-3;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 at =
          camera.axes().transpose() *
          (box.corner(static_cast<Eigen::AlignedBox3d::CornerType>(corner)) - box.center()) * share;
      distance = std::max(
          distance, std::max(std::abs(at.x()) / aspect, std::abs(at.y())) / half_height - at.z());
    }
    camera.eye = box.center() + from.normalized() * distance;
    return camera;
  }
};

}  // namespace wayside
