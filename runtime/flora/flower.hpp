#pragma once

#include <optional>
#include <span>

#include "runtime/geometry/curve.hpp"
#include "runtime/geometry/mesh.hpp"

namespace wayside {

/// Lengths are in metres. `stdlib/kinds/flowers.way` explains each value.
struct PetalShape {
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
};

struct Core {
  double radius;
  double height;
  Light colour;
};

struct Stem {
  double height;
  double radius;
  Light colour;
};

struct Flower {
  int petals = 0;
  PetalShape petal;
  std::span<const Light> petal_colours;  ///< For each vertex of a petal, row by row from its base.
  std::optional<Core> core;
  std::optional<Stem> stem;
};

/// Replaces the mesh with the flower, standing on the origin.
void grow(const Flower& flower, Mesh& mesh);

}  // namespace wayside
