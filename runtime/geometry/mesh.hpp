#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/geometry/colour.hpp"
#include "runtime/geometry/vectors.hpp"

namespace wayside {

using Float2 = Eigen::Vector2f;
using Float3 = Eigen::Vector3f;
using Float4 = Eigen::Matrix<float, 4, 1, Eigen::DontAlign>;
using Rgba = std::array<std::uint8_t, 4>;

/// From map axes to glTF's: X east, Y up, Z south.
inline Float3 gltf_from_map(const Vec3& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.z()), static_cast<float>(0 - v.y())};
}

inline Vec3 map_from_gltf(const Float3& v) { return {v.x(), -v.z(), v.y()}; }

inline Rgba vertex_colour(const LinearRgb& light) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(static_cast<int>(std::clamp(value, 0.0F, 1.0F) * 510 + 1) / 2);
  };
  return {byte(light[0]), byte(light[1]), byte(light[2]), 255};
}

/// The vertex attributes that only an imported model has.
struct VertexExtras {
  Float4 colour = Float4::Ones();
  Float2 second_uv = Float2::Zero();
  Float3 tangent = Float3::Zero();  ///< In the axes of the vertex's normal.
  float hand = 0;                   ///< The w of glTF's tangent, or 0 if the model gives none.
};

/// Triangles as they will be written: floats in glTF's axes, measured from `origin`.
struct Mesh {
  /// Positive if the triangle with sides `p` and `q` faces the way of `normal`, which is of about
  /// unit length, and is more than a sliver. `Vector` may hold several vectors side by side.
  template <class Vector>
  static auto facing(const Vector& p, const Vector& q, const Vector& normal) -> decltype(p.dot(q)) {
    // Width over length: far above what rounding leaves, and below that of any real triangle.
    constexpr float least_aspect = 1e-6F;
    return p.cross(q).dot(normal) - least_aspect * (p.squaredNorm() + q.squaredNorm());
  }

  static bool faces(const Float3& a, const Float3& b, const Float3& c, const Float3& normal) {
    return facing<Float3>(b - a, c - a, normal) > 0;
  }

  Vec3 origin = Vec3::Zero();
  std::vector<Float3> positions;
  std::vector<Float3> normals;
  std::vector<Float2> uvs;           ///< In metres, where the material tiles.
  std::vector<Rgba> colours;         ///< Empty, or one for each vertex.
  std::vector<VertexExtras> extras;  ///< Vertices beyond its end have the defaults.
  std::vector<std::uint32_t> indices;

  /// Empties it, and keeps its memory.
  void reset(const Vec3& new_origin) {
    origin = new_origin;
    positions.clear();
    normals.clear();
    uvs.clear();
    colours.clear();
    extras.clear();
    indices.clear();
  }

  [[nodiscard]] std::uint32_t vertex_count() const {
    return static_cast<std::uint32_t>(positions.size());
  }

  /// Of unit length, or zero if the triangle has no area.
  [[nodiscard]] Float3 face_normal(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return (positions[b] - positions[a]).cross(positions[c] - positions[a]).normalized();
  }

  /// Adds vertices for the caller to fill in, and returns the number of the first.
  std::uint32_t grow(std::size_t count) {
    const std::uint32_t first = vertex_count();
    positions.resize(first + count);
    normals.resize(first + count);
    uvs.resize(first + count);
    return first;
  }

  /// In map axes. The normal need not be of unit length; one of no length points up.
  std::uint32_t add_vertex(const Vec3& position, const Vec3& normal, const Vec2& uv) {
    const double length_squared = normal.squaredNorm();
    positions.push_back(gltf_from_map(position - origin));
    normals.push_back(length_squared > 1e-40
                          ? gltf_from_map(normal * (1 / std::sqrt(length_squared)))
                          : Float3::UnitY());
    uvs.emplace_back(uv.cast<float>());
    return vertex_count() - 1;
  }

  /// The corners run anticlockwise from the front. Dropped if rounding has collapsed or flipped it.
  void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (!faces(positions[a], positions[b], positions[c], normals[a] + normals[b] + normals[c]))
      return;
    indices.push_back(a);
    indices.push_back(b);
    indices.push_back(c);
  }

  /// Joins the last `rows` x `columns` vertices. Seen from the front, with the rows going up,
  /// each row runs from left to right.
  void add_grid(std::size_t rows, std::size_t columns) {
    const auto step = static_cast<std::uint32_t>(columns);
    std::uint32_t first = vertex_count() - static_cast<std::uint32_t>(rows * columns);
    for (std::size_t row = 1; row < rows; ++row, first += step) {
      for (std::uint32_t at = first; at + 1 < first + step; ++at) {
        add_triangle(at, at + 1, at + step + 1);
        add_triangle(at, at + step + 1, at + step);
      }
    }
  }
};

}  // namespace wayside
