#pragma once

// Parts as plain triangles, for the operators that bend and cut them.

#include <functional>

#include "runtime/shapes/shape.hpp"

namespace wayside {

/// One closed body, or one primitive of a model.
struct Solid {
  Finish finish;
  std::vector<Vertex> vertices = {};
  std::vector<Triangle> triangles = {};
  std::vector<VertexExtras> extras = {};  ///< One for each vertex of a model, and else none.

  [[nodiscard]] Eigen::AlignedBox3d bounds() const;
  void transform(const Eigen::Affine3d& new_from_old);
  /// Adds a vertex at `t` of the way from one to another, and returns its number.
  std::uint32_t add_between(std::uint32_t from, std::uint32_t to, double t);
  /// The same finish, with just these of its triangles and the vertices that they use.
  [[nodiscard]] Solid subset(std::span<const Triangle> kept) const;
};

Solid solid_of(const Mesh& mesh, const Finish& finish);
std::vector<Solid> solids_of(const Shape& shape);
Shape shape_of(std::span<const Solid> solids, Arena& arena);

/// Splits each triangle that crosses a plane where `axis . position` is one of the rising `levels`.
void slice(Solid& solid, const Vec3& axis, std::span<const double> levels);

/// A surface that is a height over the x-z plane: y = across(x) + upward(z), each of which is
/// straight between its keys and level beyond them.
struct CutFace {
  std::vector<Vec2> across = {Vec2::Zero()};
  std::vector<Vec2> upward = {Vec2::Zero()};

  [[nodiscard]] double y_at(const Vec3& point) const;
};

/// What lies before the face in y, and what lies beyond. Closed bodies stay closed.
std::array<Solid, 2> cut(Solid solid, const CutFace& face);

}  // namespace wayside
