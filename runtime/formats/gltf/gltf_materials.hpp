#pragma once

#include "runtime/formats/gltf/gltf_file.hpp"
#include "runtime/geometry/material.hpp"

namespace wayside::gltf {

/// Where one of the two UV sets that we keep comes from.
struct UvSource {
  std::size_t set;  ///< The n of the file's `TEXCOORD_n`.
  Eigen::Affine2d transform = Eigen::Affine2d::Identity();
};

struct MaterialWithUvs {
  Material material;
  std::array<UvSource, 2> uvs = {{{0}, {1}}};
};

/// Whether a material keeps this extension.
bool is_material_extension(std::string_view name);

/// A file's materials. Each is read, with its images, when first needed, and lasts as this does.
class Materials {
 public:
  explicit Materials(File& file) : file_(file) {}

  /// A null index gives glTF's default material.
  const MaterialWithUvs& at(const Json& index);

 private:
  Material read_material(const Json& given);
  TextureMap read_map(const Json& info);
  void read_extensions(const Json& given, Material& material);

  File& file_;
  std::map<std::size_t, MaterialWithUvs> materials_;
  std::map<std::size_t, Texture> images_;
  MaterialWithUvs default_{{.name = "Plain", .metallic = 1}};
};

}  // namespace wayside::gltf
