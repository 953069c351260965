#pragma once

#include <string>

#include "runtime/geometry/colour.hpp"

namespace wayside {

/// An image as its file holds it.
struct Texture {
  std::string file_name;  ///< Plain, and unique to these bytes.
  std::string media_type;
  std::string bytes;
  bool is_decal = false;  ///< It does not repeat, and belongs to one mesh, so it goes in its chunk.
};

struct Material {
  std::string name;
  Light colour = {1, 1, 1};
  Light glow = {0, 0, 0};
  double roughness = 1;
  double metallic = 0;
  bool double_sided = false;
  double tile = 1;  ///< Metres for each repeat of the textures.
  const Texture* texture = nullptr;
  const Texture* normal_map = nullptr;

  // The rest comes only from a designer's model, and means what it does in glTF.
  const Texture* roughness_map = nullptr;
  const Texture* occlusion_map = nullptr;
  const Texture* glow_map = nullptr;
  std::string_view alpha_mode = "OPAQUE";
  double alpha = 1;
  double alpha_cutoff = 0.5;
};

}  // namespace wayside
