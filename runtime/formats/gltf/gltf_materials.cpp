#include "runtime/formats/gltf/gltf_materials.hpp"

#include <fmt/format.h>

#include <set>

#include "runtime/formats/raster/images.hpp"

namespace wayside::gltf {
namespace {

/// These extensions hold only numbers, vectors and textures, so they can be copied as they are.
constexpr std::array<std::string_view, 13> material_extensions = {
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume"};

double number(const Json& object, const std::string& key, double usual) {
  const Json& value = member(object, key);
  return value.is_null() ? usual : value.get<double>();
}

double fraction(double value) { return std::clamp(value, 0.0, 1.0); }

LinearRgb light_of(std::span<const double> factor) {
  const auto channel = [&](std::size_t i) { return static_cast<float>(fraction(factor[i])); };
  return {channel(0), channel(1), channel(2)};
}

Sampler read_sampler(const Json& given) {
  const auto code = [&](const char* key, int usual, std::initializer_list<int> known) {
    if (!given.contains(key)) return usual;
    const auto value = static_cast<int>(whole(given.at(key)));
    if (std::ranges::count(known, value) == 0)
      throw Error(fmt::format("it is damaged (glTF has no {} {})", key, value));
    return value;
  };
  const auto wraps = {Sampler::repeat, Sampler::clamp, Sampler::mirror};
  // Nearest and linear, then the four ways to use mipmaps.
  return {code("magFilter", Sampler::unset, {9728, 9729}),
          code("minFilter", Sampler::unset, {9728, 9729, 9984, 9985, 9986, 9987}),
          code("wrapS", Sampler::repeat, wraps), code("wrapT", Sampler::repeat, wraps)};
}

std::string_view alpha_mode_of(const Json& material) {
  const std::string mode = material.value("alphaMode", "OPAQUE");
  for (const std::string_view known : {"OPAQUE", "MASK", "BLEND"}) {
    if (mode == known) return known;
  }
  throw Error("it is damaged (an alphaMode is not OPAQUE, MASK or BLEND)");
}

/// The rotation is anticlockwise in an image, whose v runs down.
Eigen::Affine2d matrix_of(const UvTransform& transform) {
  return Eigen::Translation2d(Vec2(transform.offset.data())) *
         Eigen::Rotation2Dd(-transform.rotation) * Eigen::Scaling(Vec2(transform.scale.data()));
}

/// Fits the UV sets that a material's maps use into two. Sets 0 and 1 keep their numbers.
std::array<UvSource, 2> choose_uv_sets(Material& material) {
  std::set<int> used;
  each_map(material, [&](const TextureMap& map) {
    if (map.texture != nullptr) used.insert(map.uv_set);
  });
  if (used.size() > 2) {
    throw Error(fmt::format("its material {} uses {} UV sets, and the limit is 2",
                            Json(material.name).dump(), used.size()));
  }
  std::array<int, 2> sets = {0, 1};
  for (const int set : used) {
    if (set > 1) sets[used.contains(sets[0]) ? 1 : 0] = set;
  }
  each_map(material, [&](TextureMap& map) {
    if (map.texture != nullptr) map.uv_set = map.uv_set == sets[0] ? 0 : 1;
  });
  return {{{static_cast<std::size_t>(sets[0])}, {static_cast<std::size_t>(sets[1])}}};
}

/// If all maps of a UV set have the same transform, takes it off them and returns it. It is then
/// baked into the UVs, so that the output needs no extension.
Eigen::Affine2d take_shared_transform(Material& material, int uv_set) {
  std::vector<UvTransform*> transforms;
  each_map(material, [&](TextureMap& map) {
    if (map.texture != nullptr && map.uv_set == uv_set) transforms.push_back(&map.transform);
  });
  const auto differs = [&](const UvTransform* own) { return *own != *transforms.front(); };
  if (transforms.empty() || std::ranges::any_of(transforms, differs))
    return Eigen::Affine2d::Identity();
  Eigen::Affine2d shared = matrix_of(*transforms.front());
  for (UvTransform* transform : transforms) *transform = {};
  return shared;
}

}  // namespace

bool is_material_extension(std::string_view name) {
  return std::ranges::count(material_extensions, name) > 0;
}

const MaterialWithUvs& Materials::at(const Json& index) {
  if (index.is_null()) return default_;
  if (const auto known = materials_.find(whole(index)); known != materials_.end())
    return known->second;
  MaterialWithUvs made{read_material(file_.item("materials", whole(index)))};
  // tinygltf would write a nameless material that has only defaults as `null`.
  if (made.material.name.empty()) made.material.name = fmt::format("Material {}", whole(index));
  made.uvs = choose_uv_sets(made.material);
  made.uvs[0].transform = take_shared_transform(made.material, 0);
  made.uvs[1].transform = take_shared_transform(made.material, 1);
  return materials_.emplace(whole(index), std::move(made)).first->second;
}

Material Materials::read_material(const Json& given) {
  const Json& surface = member(given, "pbrMetallicRoughness");
  const auto colour = numbers<4>(member(surface, "baseColorFactor"), {1, 1, 1, 1});
  Material material{.name = given.value("name", ""),
                    .colour = light_of(colour),
                    .glow = light_of(numbers<3>(member(given, "emissiveFactor"), {})),
                    .roughness = fraction(number(surface, "roughnessFactor", 1)),
                    .metallic = fraction(number(surface, "metallicFactor", 1)),
                    .double_sided = given.value("doubleSided", false),
                    .colour_map = read_map(member(surface, "baseColorTexture")),
                    .normal_map = read_map(member(given, "normalTexture")),
                    .roughness_map = read_map(member(surface, "metallicRoughnessTexture")),
                    .occlusion_map = read_map(member(given, "occlusionTexture")),
                    .glow_map = read_map(member(given, "emissiveTexture")),
                    .alpha_mode = alpha_mode_of(given),
                    .alpha = fraction(colour[3]),
                    .alpha_cutoff = std::max(number(given, "alphaCutoff", 0.5), 0.0)};
  read_extensions(member(given, "extensions"), material);
  return material;
}

TextureMap Materials::read_map(const Json& info) {
  if (info.is_null()) return {};
  const Json& texture = file_.item("textures", whole(info.at("index")));
  if (!texture.contains("source"))
    throw Error("it has a texture with no PNG or JPEG image; export it with those");
  const std::size_t source = whole(texture.at("source"));
  if (!images_.contains(source)) {
    const Json& image = file_.item("images", source);
    images_.emplace(source, make_texture(std::string(file_.bytes_of_image(image)),
                                         image.value("name", ""), "an image in it"));
  }
  const Json& transform = extension(info, "KHR_texture_transform");
  const std::size_t uv_set =
      whole(member(transform, "texCoord"), whole(member(info, "texCoord"), 0));
  return {
      .texture = &images_.at(source),
      .sampler = texture.contains("sampler")
                     ? read_sampler(file_.item("samplers", whole(texture.at("sampler"))))
                     : Sampler(),
      .uv_set = static_cast<int>(uv_set),
      .transform = {numbers<2>(member(transform, "offset"), {}), number(transform, "rotation", 0),
                    numbers<2>(member(transform, "scale"), {1, 1})},
      .strength = number(info, "scale", fraction(number(info, "strength", 1)))};
}

void Materials::read_extensions(const Json& given, Material& material) {
  for (const auto& [name, properties] : given.items()) {
    if (!is_material_extension(name)) continue;
    material.extensions.push_back({name});
    for (const auto& [key, value] : properties.items()) {
      if (key == "extras" || key == "extensions") continue;
      if (key.ends_with("Texture")) {
        if (!value.is_null()) material.extensions.push_back({name, key, {}, read_map(value)});
      } else if (value.is_array()) {
        material.extensions.push_back({name, key, value.get<std::vector<double>>()});
      } else {
        material.extensions.push_back({name, key, {value.get<double>()}});
      }
    }
  }
}

}  // namespace wayside::gltf
