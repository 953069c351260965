#include "runtime/formats/gltf/glb_materials.hpp"

#include <algorithm>

#include "runtime/geometry/digest.hpp"

namespace wayside {
namespace {

using tinygltf::Value;

Value vector_of(std::span<const double> numbers) {
  return Value(Value::Array(numbers.begin(), numbers.end()));
}

}  // namespace

void use_extension(tinygltf::Model& model, const std::string& name) {
  if (std::ranges::count(model.extensionsUsed, name) == 0) model.extensionsUsed.push_back(name);
}

MaterialDescriber::MaterialDescriber(tinygltf::Model& model, std::span<const Texture* const> images)
    : model_(model) {
  for (const Texture* image : images) images_.emplace(image->file_name, images_.size());
}

int MaterialDescriber::texture_index(const TextureMap& map) {
  if (map.texture == nullptr) return -1;
  const int image = images_.at(map.texture->file_name);
  const auto [entry, is_new] = textures_.emplace(std::pair(image, map.sampler), textures_.size());
  if (!is_new) return entry->second;
  tinygltf::Texture& texture = model_.textures.emplace_back();
  texture.source = image;
  if (map.sampler == Sampler()) return entry->second;
  texture.sampler = samplers_.emplace(map.sampler, samplers_.size()).first->second;
  if (model_.samplers.size() < samplers_.size()) {
    tinygltf::Sampler& sampler = model_.samplers.emplace_back();
    sampler.magFilter = map.sampler.mag_filter;
    sampler.minFilter = map.sampler.min_filter;
    sampler.wrapS = map.sampler.wrap_s;
    sampler.wrapT = map.sampler.wrap_t;
  }
  return entry->second;
}

/// Materials are compared by value, since a chunk from the cache has its own copy of each.
Key MaterialDescriber::key_of(const Material& material) {
  Digest digest(material.name, material.colour, material.glow, material.roughness,
                material.metallic, material.double_sided, material.alpha_mode, material.alpha,
                material.alpha_cutoff);
  each_map(material, [&](const TextureMap& map) {
    digest.add(texture_index(map));
    if (map.texture != nullptr)
      digest.add(map.uv_set, map.strength, map.transform.offset, map.transform.rotation,
                 map.transform.scale);
  });
  for (const ExtensionProperty& property : material.extensions)
    digest.add(property.extension, property.name, property.numbers);
  return digest.key();
}

template <class Info>
void MaterialDescriber::describe(const TextureMap& map, Info& info) {
  info.index = texture_index(map);
  info.texCoord = map.uv_set;
  if (map.transform == UvTransform()) return;
  constexpr const char* name = "KHR_texture_transform";
  info.extensions[name] = Value(Value::Object{{"offset", vector_of(map.transform.offset)},
                                              {"rotation", Value(map.transform.rotation)},
                                              {"scale", vector_of(map.transform.scale)}});
  use_extension(model_, name);
}

Value MaterialDescriber::value_of(const ExtensionProperty& property) {
  if (property.map.texture == nullptr)
    return property.numbers.size() == 1 ? Value(property.numbers[0]) : vector_of(property.numbers);
  tinygltf::TextureInfo info;
  describe(property.map, info);
  Value::Object object = {{"index", Value(info.index)}, {"texCoord", Value(info.texCoord)}};
  if (property.map.strength != 1) object["scale"] = Value(property.map.strength);
  if (!info.extensions.empty()) object["extensions"] = Value(info.extensions);
  return Value(std::move(object));
}

int MaterialDescriber::index_of(const Material& material, const std::string& name) {
  const auto [entry, is_new] = materials_.emplace(key_of(material), materials_.size());
  if (!is_new) return entry->second;
  tinygltf::Material& made = model_.materials.emplace_back();
  made.name = name;
  made.doubleSided = material.double_sided;
  made.emissiveFactor.assign(material.glow.begin(), material.glow.end());
  made.alphaMode = material.alpha_mode;
  if (made.alphaMode == "MASK") made.alphaCutoff = material.alpha_cutoff;
  tinygltf::PbrMetallicRoughness& surface = made.pbrMetallicRoughness;
  surface.baseColorFactor = {material.colour[0], material.colour[1], material.colour[2],
                             material.alpha};
  surface.metallicFactor = material.metallic;
  surface.roughnessFactor = material.roughness;

  describe(material.colour_map, surface.baseColorTexture);
  describe(material.roughness_map, surface.metallicRoughnessTexture);
  describe(material.normal_map, made.normalTexture);
  describe(material.occlusion_map, made.occlusionTexture);
  describe(material.glow_map, made.emissiveTexture);
  made.normalTexture.scale = material.normal_map.strength;
  made.occlusionTexture.strength = material.occlusion_map.strength;

  std::map<std::string, Value::Object> extensions;
  for (const ExtensionProperty& property : material.extensions) {
    Value::Object& object = extensions[property.extension];
    if (!property.name.empty()) object[property.name] = value_of(property);
  }
  for (auto& [extension, object] : extensions) {
    made.extensions[extension] = Value(std::move(object));
    use_extension(model_, extension);
  }
  return entry->second;
}

}  // namespace wayside
