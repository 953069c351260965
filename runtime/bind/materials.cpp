#include "runtime/bind/materials.hpp"

#include "runtime/bind/baking.hpp"
#include "runtime/bind/version.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/images.hpp"
#include "runtime/geometry/digest.hpp"
#include "runtime/graph/kernel.hpp"

namespace wayside {
namespace {

constexpr std::size_t image_limit = std::size_t{256} << 20U;  // bytes

Texture read_texture(const std::filesystem::path& file, Sources& sources) {
  return make_texture(read_input(file, image_limit, sources), file.stem().string(), file.string());
}

}  // namespace

Materials::Materials(const Program& program, std::uint64_t seed, Sources& sources,
                     RuleDigests& digests, Cache* cache)
    : program_(program), seed_(seed), sources_(sources), digests_(digests), cache_(cache) {
  for (const Rule& rule : program.rules) {
    if (rule.kind != Kind::material) continue;
    Entry& entry = entries_[&rule];
    entry.rule = MaterialRule(rule);
    by_material_[&entry] = &entry;
  }
}

void Materials::load(const Material* material) const {
  const auto found = by_material_.find(material);
  if (found == by_material_.end()) return;
  Entry& entry = *found->second;
  // A thread that needs it meanwhile helps to bake it.
  tbb::collaborative_call_once(entry.loaded, [&] { evaluate(entry); });
}

const Material* Materials::with_texture(const Material& material, Texture texture) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] =
      textured_.try_emplace({&material, texture.file_name}, material, Texture());
  auto& [copy, kept] = entry->second;
  if (is_new) {
    kept = std::move(texture);
    copy.colour_map = {&kept, {.wrap_s = Sampler::clamp, .wrap_t = Sampler::clamp}};
    copy.tile = 1;
  }
  return &copy;
}

const Image& Materials::image(const std::filesystem::path& file) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = images_.find(file); known != images_.end()) return known->second;
  return images_.try_emplace(file, read_texture(file, sources_), file.string()).first->second;
}

std::string Materials::baked(const Property& formula, Key size,
                             const std::function<std::string()>& bake) const {
  if (cache_ == nullptr) return bake();
  const Key key = Digest(source_digest(), seed_, size, digests_.of(formula)).key();
  if (std::optional<std::string> found = cache_->find(key)) return std::move(*found);
  std::string png = bake();
  cache_->store(key, std::array<std::string_view, 1>{png});
  return png;
}

void Materials::evaluate(Entry& entry) const {
  const MaterialRule rule = entry.rule;
  Arena arena;
  Kernel kernel(program_, {arena}, seed_);
  entry.name = rule->name;
  entry.colour = to_linear(kernel.get(rule.colour()));
  entry.glow = to_linear(kernel.get(rule.glow()));
  entry.roughness = kernel.get(rule.roughness());
  entry.metallic = kernel.get(rule.metallic());
  entry.double_sided = kernel.get(rule.double_sided());
  entry.tile = kernel.get(rule.tile());
  const auto side = static_cast<unsigned>(kernel.get(rule.resolution()));

  // If a material has both an image file and a formula, the file is used.
  const auto image = [&](Formula<const Text*> file, const Property& formula,
                         const auto& bake) -> std::optional<Texture> {
    if (const auto* name = kernel.get(file)) {
      return blaming(file.location(), [&] { return read_texture(name->file(), sources_); });
    }
    const Node& node = program_.nodes[formula.node];
    if (node.form == Form::constant && node.value.is_none()) return std::nullopt;
    return make_texture(baked(formula, Digest(side, entry.tile).key(), bake),
                        rule->name + '_' + formula.name, rule->name);
  };
  auto& [texture, normal_map] = entry.images;
  texture = image(rule.texture(), *rule.shade().property,
                  [&] { return bake_shade(program_, seed_, rule, side); });
  normal_map = image(rule.normal(), *rule.relief().property,
                     [&] { return bake_relief(program_, seed_, rule, side, entry.tile); });
  entry.colour_map.texture = texture ? &*texture : nullptr;
  entry.normal_map.texture = normal_map ? &*normal_map : nullptr;
}

}  // namespace wayside
