#include "runtime/build/materials.hpp"

#include "runtime/formats/files.hpp"
#include "runtime/formats/images.hpp"
#include "runtime/geometry/vectors.hpp"
#include "runtime/graph/kernel.hpp"

namespace wayside {
namespace {

constexpr std::size_t image_limit = std::size_t{256} << 20U;  // bytes

Texture read_texture(const std::filesystem::path& file, Sources& sources) {
  return make_texture(read_input(file, image_limit, sources), file.stem().string(), file.string());
}

/// A formula's value at each pixel of a tile, from the top row.
std::vector<double> sample_tile(const Program& program, std::uint64_t seed, const Rule& rule,
                                std::string_view property, std::size_t side) {
  std::vector<double> values;
  Arena arena;
  const auto middle = [&](std::size_t pixel) {
    return (static_cast<double>(pixel) + 0.5) / static_cast<double>(side);
  };
  for (std::size_t row = 0; row < side; ++row) {
    arena.reset();
    Kernel kernel(program, {arena}, seed, side);
    kernel.bind_rows(Input::texel_u, middle);
    kernel.bind(Input::texel_v, middle(row));
    const Column column = kernel.column(rule, property);
    for (std::size_t i = 0; i < side; ++i)
      values.push_back(column[i].is_none() ? 0 : column[i].number());
  }
  return values;
}

std::uint8_t to_byte(double fraction) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(fraction, 0.0, 1.0) * 255));
}

std::string shade_image(const std::vector<double>& shades, std::size_t side) {
  std::vector<std::uint8_t> pixels(shades.size());
  std::ranges::transform(shades, pixels.begin(), to_byte);
  return encode_png(pixels, static_cast<int>(side), 1);
}

/// Red is the normal's share to the right and green its share up the image, as in glTF.
std::string normal_image(const std::vector<double>& heights, std::size_t side, double tile) {
  std::vector<std::uint8_t> pixels;
  const auto height = [&](std::size_t column, std::size_t row) {
    return heights[row % side * side + column % side];
  };
  for (std::size_t row = side; row < 2 * side; ++row) {
    for (std::size_t column = side; column < 2 * side; ++column) {
      const Vec3 normal(height(column - 1, row) - height(column + 1, row),
                        height(column, row + 1) - height(column, row - 1),
                        2 * tile / static_cast<double>(side));
      for (const double share : normal.normalized()) pixels.push_back(to_byte((share + 1) / 2));
    }
  }
  return encode_png(pixels, static_cast<int>(side), 3);
}

}  // namespace

Materials::Materials(const Program& program, std::uint64_t seed, Sources& sources)
    : program_(program), seed_(seed), sources_(sources) {
  for (const Rule& rule : program.rules) {
    if (rule.kind != Kind::material) continue;
    Entry& entry = entries_[&rule];
    entry.rule = &rule;
    by_material_[&entry] = &entry;
  }
}

void Materials::load(const Material* material) const {
  const auto found = by_material_.find(material);
  if (found == by_material_.end()) return;
  Entry& entry = *found->second;
  const std::scoped_lock lock(entry.mutex);
  if (!entry.is_loaded) evaluate(entry);
  entry.is_loaded = true;
}

const Material* Materials::with_texture(const Material& material, Texture texture) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] =
      textured_.try_emplace({&material, texture.file_name}, material, Texture());
  auto& [copy, kept] = entry->second;
  if (is_new) {
    kept = std::move(texture);
    copy.texture = &kept;
    copy.tile = 1;
  }
  return &copy;
}

const Image& Materials::image(const std::filesystem::path& file) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = images_.find(file); known != images_.end()) return known->second;
  return images_.try_emplace(file, read_texture(file, sources_), file.string()).first->second;
}

void Materials::evaluate(Entry& entry) const {
  const Rule& rule = *entry.rule;
  Arena arena;
  Kernel kernel(program_, {arena}, seed_);
  entry.name = rule.name;
  entry.colour = to_light(kernel.get<Colour>(rule, "colour"));
  entry.glow = to_light(kernel.get<Colour>(rule, "glow"));
  entry.roughness = kernel.get<double>(rule, "roughness");
  entry.metallic = kernel.get<double>(rule, "metallic");
  entry.double_sided = kernel.get<bool>(rule, "double_sided");
  entry.tile = kernel.get<double>(rule, "tile");
  const auto side = kernel.get<unsigned>(rule, "resolution");

  // An image file comes before a formula.
  const auto image = [&](std::string_view file, std::string_view formula,
                         const auto& bake) -> std::optional<Texture> {
    if (const auto* name = kernel.get<const Text*>(rule, file)) {
      return blaming(rule.location_of(file), [&] { return read_texture(name->file(), sources_); });
    }
    const Node& node = program_.nodes[rule.property(formula).node];
    if (node.form == Form::constant && node.value.is_none()) return std::nullopt;
    return make_texture(bake(sample_tile(program_, seed_, rule, formula, side)),
                        rule.name + '_' + std::string(formula), rule.name);
  };
  auto& [texture, normal_map] = entry.images;
  texture =
      image("texture", "shade", [&](const auto& shades) { return shade_image(shades, side); });
  normal_map = image("normal", "relief",
                     [&](const auto& heights) { return normal_image(heights, side, entry.tile); });
  entry.texture = texture ? &*texture : nullptr;
  entry.normal_map = normal_map ? &*normal_map : nullptr;
}

}  // namespace wayside
