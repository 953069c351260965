#include "runtime/formats/gltf/gltf_mesh.hpp"

#include <fmt/format.h>

namespace wayside::gltf {
namespace {

enum Mode : std::uint8_t { list = 4, strip = 5, fan = 6 };

std::size_t mode_of(const Json& primitive) { return whole(member(primitive, "mode"), list); }

/// A vertex attribute, with the morph targets that move it.
class Attribute {
 public:
  Attribute(File& file, const Json& primitive, const std::string& name, std::size_t width,
            std::span<const double> morph_weights = {}) {
    const auto add = [&](const Json& attributes, double weight) {
      if (weight != 0 && attributes.contains(name))
        terms_.emplace_back(file.accessor(attributes.at(name), width), weight);
    };
    add(primitive.at("attributes"), 1);
    const Json& targets = member(primitive, "targets");
    for (std::size_t i = 0; exists() && i < std::min(targets.size(), morph_weights.size()); ++i)
      add(targets.at(i), morph_weights[i]);
  }

  [[nodiscard]] bool exists() const { return !terms_.empty(); }

  /// Components that the file does not give are `usual`.
  [[nodiscard]] Eigen::Vector4d at(std::size_t vertex, double usual = 0) const {
    Eigen::Vector4d value = Eigen::Vector4d::Constant(usual);
    for (const auto& term : terms_) {
      const auto& [accessor, weight] = term;
      for (std::size_t i = 0; i < std::min<std::size_t>(accessor.width(), 4); ++i) {
        double& sum = value[static_cast<Eigen::Index>(i)];
        sum = (&term == terms_.data() ? 0 : sum) + weight * accessor.at(vertex, i);
      }
    }
    return value;
  }

 private:
  std::vector<std::pair<Accessor, double>> terms_;
};

/// Three numbers of vertices for each triangle.
std::vector<std::uint32_t> read_corners(File& file, const Json& primitive) {
  const std::optional<Accessor> indices =
      primitive.contains("indices") ? std::optional(file.accessor(primitive.at("indices"), 1))
                                    : std::nullopt;
  const std::size_t mode = mode_of(primitive);
  const std::size_t count = count_triangles(file, primitive);
  std::vector<std::uint32_t> corners;
  for (std::size_t i = 0; i < count; ++i) {
    using Three = std::array<std::size_t, 3>;
    for (const std::size_t at : mode == strip ? Three{i, i + 1 + i % 2, i + 2 - i % 2}
                                : mode == fan ? Three{i + 1, i + 2, 0}
                                              : Three{3 * i, 3 * i + 1, 3 * i + 2}) {
      const double vertex = indices ? indices->at(at) : static_cast<double>(at);
      if (vertex < 0 || vertex >= 0x1p31) throw Error("it names a vertex that is not there");
      corners.push_back(static_cast<std::uint32_t>(vertex));
    }
  }
  return corners;
}

/// Carries normals as the inverse transpose does, and also where a scale of 0 flattens a mesh.
Eigen::Matrix3d normal_matrix(const Eigen::Matrix3d& m) {
  Eigen::Matrix3d cofactors;
  cofactors << m.col(1).cross(m.col(2)), m.col(2).cross(m.col(0)), m.col(0).cross(m.col(1));
  return cofactors * (m.determinant() < 0 ? -1 : 1);
}

class VertexReader {
 public:
  VertexReader(File& file, const Json& primitive, const std::array<UvSource, 2>& uvs,
               const Pose& pose)
      : pose_(pose),
        uv_sources_(uvs),
        positions_(file, primitive, "POSITION", 3, pose.morph_weights),
        normals_(file, primitive, "NORMAL", 3, pose.morph_weights),
        tangents_(file, primitive, "TANGENT", 3, pose.morph_weights),
        colours_(file, primitive, "COLOR_0", 3, pose.morph_weights) {
    for (const UvSource& source : uvs)
      uvs_.emplace_back(file, primitive, fmt::format("TEXCOORD_{}", source.set), 2,
                        pose.morph_weights);
    for (int set = 0; !pose.joints.empty(); ++set) {
      Attribute joints(file, primitive, fmt::format("JOINTS_{}", set), 4);
      if (!joints.exists()) break;
      influences_.emplace_back(std::move(joints),
                               Attribute(file, primitive, fmt::format("WEIGHTS_{}", set), 4));
    }
  }

  [[nodiscard]] bool has_normals() const { return normals_.exists(); }

  /// Returns whether its transform is a mirror.
  bool add(std::size_t vertex, Mesh& mesh) const {
    const Eigen::Affine3d transform = transform_of(vertex);
    const bool is_mirrored = transform.linear().determinant() < 0;
    const auto unit = [](const Vec3& vector) -> Float3 {
      return vector.stableNormalized().cast<float>();
    };
    const auto uv = [&](std::size_t set) -> Float2 {
      return (uv_sources_[set].transform * Vec2(uvs_[set].at(vertex).head<2>())).cast<float>();
    };
    mesh.positions.emplace_back((transform * Vec3(positions_.at(vertex).head<3>())).cast<float>());
    mesh.normals.push_back(unit(normal_matrix(transform.linear()) * normals_.at(vertex).head<3>()));
    mesh.uvs.push_back(uv(0));
    VertexExtras& extras = mesh.extras.emplace_back();
    extras.colour = colours_.at(vertex, 1).cwiseMax(0).cwiseMin(1).cast<float>();
    extras.second_uv = uv(1);
    if (has_normals() && tangents_.exists()) {
      const Eigen::Vector4d tangent = tangents_.at(vertex);
      extras.tangent = unit(transform.linear() * tangent.head<3>());
      extras.hand = (tangent.w() < 0) != is_mirrored ? -1 : 1;
    }
    if (!mesh.positions.back().allFinite() || !mesh.normals.back().allFinite() ||
        !mesh.uvs.back().allFinite() || !extras.second_uv.allFinite())
      throw Error("its transforms give a number that is too large");
    return is_mirrored;
  }

 private:
  [[nodiscard]] Eigen::Affine3d transform_of(std::size_t vertex) const {
    Eigen::Matrix4d sum = Eigen::Matrix4d::Zero();
    for (const auto& influence : influences_) {
      const Eigen::Vector4d joints = influence.first.at(vertex);
      const Eigen::Vector4d weights = influence.second.at(vertex);
      for (int i = 0; i < 4; ++i) {
        if (weights[i] == 0) continue;
        if (joints[i] < 0 || joints[i] >= static_cast<double>(pose_.joints.size()))
          throw Error("it names a joint that is not there");
        sum += pose_.joints[static_cast<std::size_t>(joints[i])].matrix() * weights[i];
      }
    }
    // The last element is the sum of the weights.
    return sum(3, 3) > 0 ? Eigen::Affine3d(sum / sum(3, 3)) : pose_.world_from_mesh;
  }

  const Pose& pose_;
  const std::array<UvSource, 2>& uv_sources_;
  Attribute positions_;
  Attribute normals_;
  Attribute tangents_;
  Attribute colours_;
  std::vector<Attribute> uvs_;
  std::vector<std::pair<Attribute, Attribute>> influences_;  ///< Joints, and their weights.
};

}  // namespace

std::size_t count_triangles(const File& file, const Json& primitive) {
  const Json& positions = member(primitive.at("attributes"), "POSITION");
  if (positions.is_null()) return 0;
  const std::size_t mode = mode_of(primitive);
  if (mode < list || mode > fan)
    throw Error("it has points or lines, which have no surface; export it with faces only");
  const Json& counted = primitive.contains("indices") ? primitive.at("indices") : positions;
  const std::size_t corners = whole(file.item("accessors", whole(counted)).at("count"));
  return mode == list ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

Mesh read_primitive(File& file, const Json& primitive, const std::array<UvSource, 2>& uvs,
                    const Pose& pose) {
  const VertexReader reader(file, primitive, uvs, pose);
  Mesh mesh;
  mesh.indices = read_corners(file, primitive);
  // Without normals glTF asks for flat faces, so each corner gets a vertex of its own.
  std::vector<std::uint32_t> used = mesh.indices;
  if (reader.has_normals()) {
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
  }
  std::vector<bool> is_mirrored;
  for (const std::uint32_t vertex : used) is_mirrored.push_back(reader.add(vertex, mesh));
  for (std::uint32_t own = 0; std::uint32_t & index : mesh.indices) {
    index = reader.has_normals()
                ? static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin())
                : own++;
  }
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::span<std::uint32_t, 3> corners(&mesh.indices[i], 3);
    if (is_mirrored[corners[0]]) std::swap(corners[1], corners[2]);
    for (const std::uint32_t corner : corners) {
      if (mesh.normals[corner].isZero(0))
        mesh.normals[corner] = mesh.face_normal(corners[0], corners[1], corners[2]);
    }
  }
  return mesh;
}

}  // namespace wayside::gltf
