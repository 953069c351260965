#pragma once

#include <span>

#include "runtime/geometry/curve.hpp"
#include "runtime/geometry/mesh.hpp"
#include "runtime/geometry/random.hpp"

namespace wayside {

/// A ring of petals, sepals or stamens, or a stem's leaves. Lengths are in metres and angles in
/// radians; `stdlib/kinds/flowers.way` explains each value.
struct Whorl {
  int petals = 0;
  int across = 1;
  int along = 1;
  double length = 0;
  double width = 0;
  double depth = 0;
  double convexity = 0;
  double tip_factor = 0;
  const Curve* outline = nullptr;
  const Curve* depth_curve = nullptr;
  const Curve* reach_curve = nullptr;  ///< Optional.
  double ruffle = 0;
  double ruffles = 0;
  double twist = 0;
  double fused = 0;

  double tilt = 0;
  double turn = 0;
  double lift = 0;
  double spread = 0;
  double variation = 0;
  bool spiral = false;
  double inner_size = 1;
  double inner_tilt = 0;

  LinearRgb colour = {1, 1, 1};
  const Curve* shading = nullptr;
  std::size_t mesh = 0;  ///< Which of the flower's meshes it goes into.
  Key key = 0;
};

/// 137.5 degrees, by which seeds and leaves follow each other round an axis.
inline constexpr double golden_angle = 2 * pi * (2 - std::numbers::phi);

/// The wind weight that a petal's or leaf's tip adds to that of the stem under it.
inline constexpr float own_sway = 0.25F;

/// A colour for `Mesh::colours`, whose alpha is how far the wind moves the vertex.
inline Rgba swaying(const LinearRgb& colour, double weight) {
  Rgba bytes = vertex_colour(colour);
  bytes[3] = static_cast<std::uint8_t>(std::lround(std::clamp(weight, 0.0, 1.0) * 255));
  return bytes;
}

/// Replaces the mesh with one petal. It starts at the origin and points north; the flower's axis is
/// up.
void shape_petal(const Whorl& whorl, std::size_t number, double bloom, Mesh& mesh);

/// Adds all the petals round the vertical axis.
void add_whorl(const Whorl& whorl, double bloom, Mesh& mesh);

/// Adds a copy of `part`, moved, turned or evenly scaled, and adds `sway` to its wind weights.
void add_copy(const Mesh& part, const Eigen::Affine3d& whole_from_part, double sway, Mesh& whole);

}  // namespace wayside
