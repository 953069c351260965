#pragma once

#include <tiny_gltf.h>

#include <span>

#include "runtime/geometry/material.hpp"
#include "runtime/geometry/random.hpp"

namespace wayside {

/// Lists an extension as used, once.
void use_extension(tinygltf::Model& model, const std::string& name);

/// Describes materials, their textures and their samplers to tinygltf, each once.
class MaterialDescriber {
 public:
  /// The model's images will be these, in this order.
  MaterialDescriber(tinygltf::Model& model, std::span<const Texture* const> images);

  int index_of(const Material& material, const std::string& name);

 private:
  int texture_index(const TextureMap& map);
  Key key_of(const Material& material);
  template <class Info>
  void describe(const TextureMap& map, Info& info);
  tinygltf::Value value_of(const ExtensionProperty& property);

  tinygltf::Model& model_;
  std::map<std::string_view, int> images_;
  std::map<Sampler, int> samplers_;
  std::map<std::pair<int, Sampler>, int> textures_;
  std::map<Key, int> materials_;
};

}  // namespace wayside
