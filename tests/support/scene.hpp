#pragma once

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "runtime/geometry/vectors.hpp"

namespace wayside::test {

using Face = std::array<Vec3, 3>;
using Faces = std::vector<Face>;

/// One primitive at one place, in map axes.
struct Object {
  std::string name;
  std::string role;
  std::string rule;
  std::string material;
  std::string texture;  ///< The bytes or the file name of its colour image.
  bool has_tangents = false;
  Vec3 origin;
  std::vector<Vec3> vertices;
  std::vector<Vec3> normals;
  std::vector<Vec2> uvs;
  std::vector<Vec2> second_uvs;
  std::vector<Eigen::Vector4d> colours;
  std::vector<Eigen::Vector4d> tangents;  ///< As the file has them.
  std::vector<std::array<std::size_t, 3>> triangles;
};

/// What a build wrote, read back from a `.glb` or a folder of them.
struct Scene {
  explicit Scene(const std::filesystem::path& path);

  /// With a `material`, only those that have it.
  [[nodiscard]] Faces faces(const std::set<std::string>& roles,
                            const std::string& material = {}) const;
  [[nodiscard]] Faces paving() const { return faces({"road", "junction", "deck"}); }
  [[nodiscard]] std::vector<Object> with_role(const std::string& role) const;

  std::vector<Object> objects;
};

inline Vec3 normal_of(const Face& face) { return (face[1] - face[0]).cross(face[2] - face[0]); }
inline Vec3 centre_of(const Face& face) { return (face[0] + face[1] + face[2]) / 3; }

Eigen::AlignedBox3d bounds_of(const Faces& faces);
/// Seen from above.
double area_of(const Faces& faces);
/// The groups of faces that share corners.
std::vector<Faces> pieces_of(const Faces& faces);
/// The edges that one face alone has, in its winding.
std::vector<std::array<Vec3, 2>> open_edges_of(const Faces& faces);

}  // namespace wayside::test
