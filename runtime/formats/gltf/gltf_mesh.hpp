#pragma once

#include <span>

#include "runtime/formats/gltf/gltf_materials.hpp"
#include "runtime/geometry/mesh.hpp"

namespace wayside::gltf {

/// How one copy of a mesh stands, in glTF's axes.
struct Pose {
  Eigen::Affine3d world_from_mesh;
  std::span<const double> morph_weights;
  /// For each joint of its skin, if it has one. They replace `world_from_mesh`.
  std::span<const Eigen::Affine3d> joints;
};

/// Counts from the JSON alone. Throws an `Error` if the primitive is points or lines.
std::size_t count_triangles(const File& file, const Json& primitive);

/// Its triangles as they are drawn, with just the vertices that they use.
Mesh read_primitive(File& file, const Json& primitive, const std::array<UvSource, 2>& uvs,
                    const Pose& pose);

}  // namespace wayside::gltf
