#pragma once

#include <optional>
#include <variant>

#include "runtime/flora/whorl.hpp"

namespace wayside {

// Lengths are in metres and angles in radians; `stdlib/kinds/flowers.way` explains each value.

struct Core {
  double radius;
  double height;
  LinearRgb colour;
  int florets;
  LinearRgb rim_colour;
};

struct Leaves {
  Whorl blade;
  double lowest;  ///< Shares of the stem's length.
  double highest;
};

struct Stem {
  double height;
  double radius;
  double bend;
  double nod;
  LinearRgb colour;
  std::optional<Leaves> leaves = {};
};

struct Spike {
  int heads;
  double share;
  double stalk;
  double angle;
  double tip_size;
  int ring;
  bool one_sided;
};

struct Umbel {
  int rays;
  double ray_length;
  double angle;
  int heads;
  double stalk;
};

struct Flower {
  std::vector<Whorl> whorls;
  double bloom = 1;
  std::optional<Core> core;
  std::optional<Stem> stem;
  std::variant<std::monostate, Spike, Umbel> cluster;
  Key key = 0;

  /// An upper bound.
  [[nodiscard]] double triangles() const;
  /// The next level of detail, with about a third of the triangles.
  [[nodiscard]] Flower coarser() const;
};

/// Replaces the meshes with the flower, standing on the origin. The core and the stem go into the
/// first. Returns the bounds of its heads.
Eigen::AlignedBox3d grow(const Flower& flower, std::span<Mesh* const> meshes);

}  // namespace wayside
