#pragma once

// Recipes for meshes. Operators pass these around, and each becomes triangles only once.

#include <variant>

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/geometry/polygons/triangulate.hpp"
#include "runtime/graph/program.hpp"
#include "runtime/shapes/path.hpp"

namespace wayside {

/// A closed outline, anticlockwise as seen along a path: x to the right, y up.
struct Section {
  std::span<const Vec2> corners;
  std::span<const Triangle> cap;  ///< The triangles that fill it.
  bool is_round = false;          ///< Shaded smoothly all round.
};

inline constexpr std::array<Triangle, 2> rectangle_cap = {{{0, 1, 2}, {0, 2, 3}}};

/// Where a section stands, and what its two axes become.
struct Frame {
  Vec3 centre;
  Vec3 x;
  Vec3 y;
};

struct Shape;

/// A section carried through frames, and closed at both ends.
struct Loft {
  const Section* section;
  std::span<const Frame> frames;
};

using Group = std::span<const Shape* const>;

struct Vertex {
  Vec3 position;
  Vec3 normal;
  Vec2 uv;
};

/// Triangles that were loaded, bent or cut.
struct Model {
  std::span<const Vertex> vertices;
  std::span<const Triangle> triangles;
  std::span<const VertexExtras> extras;  ///< One for each vertex if it was loaded, and else none.
};

/// A part's role and material. The material is either a rule, or ready-made from a model.
struct Finish {
  std::string_view role = {};
  const Rule* material_rule = nullptr;
  const Material* material = nullptr;
  /// The rule that it is labelled with; empty for the rule that lists it.
  std::string_view rule = {};

  /// This finish inside an outer `part`, whose role and material win where it gives them.
  [[nodiscard]] Finish under(const Finish& outer) const {
    Finish both = outer.material_rule != nullptr || outer.material != nullptr ? outer : *this;
    both.role = outer.role.empty() ? role : outer.role;
    return both;
  }
};

struct Part {
  const Shape* mesh;
  Finish finish;
};

/// Parts made around the origin, and stood at a point. All copies share their triangles.
struct Placed {
  const Shape* parts;
  const Point* at;
};

struct Shape {
  std::variant<Loft, Model, Group, Part, Placed> recipe;
  double triangles = 0;  ///< An upper bound.
};

/// The most triangles in one bridge, or along one stretch of road.
inline constexpr double shape_triangle_limit = 20'000'000;

}  // namespace wayside
