#pragma once

#include <string>
#include <vector>

#include "runtime/geometry/colour.hpp"

namespace wayside {

/// An image as its file holds it.
struct Texture {
  std::string file_name;  ///< Plain, and unique to these bytes.
  std::string media_type;
  std::string bytes;
  /// It belongs to one mesh, does not repeat, and is embedded in the chunk.
  bool is_decal = false;
};

/// In glTF's codes, which are OpenGL's.
struct Sampler {
  static constexpr int unset = -1;
  static constexpr int repeat = 10497;
  static constexpr int clamp = 33071;
  static constexpr int mirror = 33648;

  int mag_filter = unset;
  int min_filter = unset;
  int wrap_s = repeat;
  int wrap_t = repeat;

  auto operator<=>(const Sampler&) const = default;
};

/// As in `KHR_texture_transform`: UVs are scaled, then rotated, then offset.
struct UvTransform {
  std::array<double, 2> offset = {0, 0};
  double rotation = 0;
  std::array<double, 2> scale = {1, 1};

  bool operator==(const UvTransform&) const = default;
};

/// How a material lays a texture on a mesh.
struct TextureMap {
  const Texture* texture = nullptr;
  Sampler sampler = {};
  int uv_set = 0;  ///< 0 or 1.
  UvTransform transform = {};
  double strength = 1;  ///< Of occlusion, or the scale of a normal map.
};

/// One property of a `KHR_materials_` extension: a number, a vector or a texture.
struct ExtensionProperty {
  std::string extension;
  std::string name = {};  ///< Empty where only the extension's presence counts.
  std::vector<double> numbers = {};
  TextureMap map = {};
};

struct Material {
  std::string name;
  LinearRgb colour = {1, 1, 1};
  LinearRgb glow = {0, 0, 0};
  double roughness = 1;
  double metallic = 0;
  bool double_sided = false;
  double tile = 1;  ///< Metres for each repeat of the textures.
  TextureMap colour_map = {};
  TextureMap normal_map = {};

  // The rest comes only from a designer's model, and means what it does in glTF.
  TextureMap roughness_map = {};
  TextureMap occlusion_map = {};
  TextureMap glow_map = {};
  std::string_view alpha_mode = "OPAQUE";
  double alpha = 1;
  double alpha_cutoff = 0.5;
  std::vector<ExtensionProperty> extensions = {};
};

/// Visits all maps of a material, const or not, with or without a texture.
void each_map(auto& material, const auto& visit) {
  for (auto* map : {&material.colour_map, &material.normal_map, &material.roughness_map,
                    &material.occlusion_map, &material.glow_map})
    visit(*map);
  for (auto& property : material.extensions) visit(property.map);
}

}  // namespace wayside
