#include "runtime/bind/flora/species.hpp"

#include <fmt/format.h>

#include "runtime/bind/flora/petal_texture.hpp"
#include "runtime/flora/flower.hpp"

namespace wayside {
namespace {

constexpr double triangle_limit = 2'000'000;
constexpr double variants_triangle_limit =
    50'000'000;  // in one chunk, or of one species in a scatter
constexpr std::size_t mask_limit = 100;

Key key_of(FlowerRule species, std::size_t variant) {
  return mix_keys(hash_text(species->identity), variant);
}

/// Reads one variant from a kernel that has a row for each.
class VariantReader {
 public:
  VariantReader(const Job& job, FlowerRule species, Kernel& kernel, std::size_t row, Key key)
      : job_(job), species_(species), kernel_(kernel), row_(row), key_(key) {}

  template <class T>
  decltype(auto) get(Formula<T> formula) {
    return kernel_.column(formula)[row_];
  }

  Flower read() {
    materials = {job_.materials.of(get(species_.material()))};
    job_.materials.load(materials.front());
    Flower flower;
    flower.key = mix_keys(key_, job_.options.seed);
    flower.bloom = get(species_.bloom());
    flower.whorls.push_back(whorl(species_));
    for (const WhorlRule more : get(species_.whorls())) flower.whorls.push_back(whorl(more));
    if (const auto core = get(species_.core())) {
      flower.core = {get(core->radius()), get(core->height()), to_linear(get(core->colour())),
                     get(core->florets()), to_linear(get(core->rim_colour()))};
    }
    if (const auto rule = get(species_.stem())) flower.stem = stem(*rule);
    if (const auto cluster = get(species_.cluster())) read_cluster(*cluster, flower);
    if (flower.triangles() > triangle_limit) {
      throw Error(species_->location,
                  fmt::format("this flower has {:.0f} triangles, and the limit is {:.0f}",
                              flower.triangles(), triangle_limit));
    }
    return flower;
  }

  std::vector<const Material*> materials;  ///< Of each of the flower's meshes.

 private:
  Whorl whorl(WhorlRule rule) {
    const auto segments = get(rule.segments());
    const auto palette = get(rule.palette());
    if (segments.size() != 2)
      throw Error(rule.segments().location(), "`segments` is `[across, along]`");
    if (palette.empty())
      throw Error(rule.palette().location(), "a `palette` needs at least one colour");
    Whorl whorl{.petals = get(rule.petals()),
                .across = segments[0],
                .along = segments[1],
                .length = get(rule.length()),
                .width = get(rule.width()),
                .depth = get(rule.depth()),
                .convexity = get(rule.convexity()),
                .tip_factor = get(rule.tip_factor()),
                .outline = &get(rule.outline()),
                .depth_curve = &get(rule.depth_curve()),
                .reach_curve = get(rule.reach_curve()),
                .ruffle = get(rule.ruffle()),
                .ruffles = static_cast<double>(get(rule.ruffles())),
                .twist = get(rule.twist()),
                .fused = get(rule.fused()),
                .tilt = get(rule.tilt()),
                .turn = get(rule.turn()),
                .lift = get(rule.lift()),
                .spread = get(rule.spread()),
                .variation = get(rule.variation()),
                .spiral = get(rule.spiral()),
                .inner_size = get(rule.inner_size()),
                .inner_tilt = get(rule.inner_tilt()),
                .shading = &get(rule.shading()),
                .key = mix_keys(mix_keys(key_, job_.options.seed), hash_text(rule->identity))};
    if (const auto masks = get(rule.masks()); masks.empty()) {
      whorl.colour = to_linear(palette[0]);
    } else if (masks.size() > mask_limit) {
      throw Error(rule.masks().location(), fmt::format("a petal has at most {} masks", mask_limit));
    } else {
      whorl.mesh = materials.size();
      materials.push_back(job_.materials.with_texture(
          *materials.front(), paint_petal(job_, species_->name, palette, masks,
                                          static_cast<std::size_t>(get(rule.resolution())), key_)));
    }
    return whorl;
  }

  Stem stem(StemRule rule) {
    Stem stem{get(rule.height()), get(rule.radius()), get(rule.bend()), get(rule.nod()),
              to_linear(get(rule.colour()))};
    if (const auto leaves = get(rule.leaves())) {
      const auto [low, high] = get(leaves->between());
      if (!(std::min(low, high) >= 0 && std::max(low, high) <= 1))
        throw Error(leaves->between().location(), "`between` must lie in 0 .. 1");
      stem.leaves = {whorl(*leaves), low, high};
    }
    return stem;
  }

  void read_cluster(OneOf<SpikeRule, UmbelRule> rule, Flower& flower) {
    if (!flower.stem)
      throw Error(species_.cluster().location(), "a `cluster` needs a `stem` to grow on");
    if (const auto spike = rule.as<SpikeRule>()) {
      flower.cluster = Spike{get(spike->heads()),    get(spike->share()),    get(spike->stalk()),
                             get(spike->angle()),    get(spike->tip_size()), get(spike->ring()),
                             get(spike->one_sided())};
    } else if (const auto umbel = rule.as<UmbelRule>()) {
      flower.cluster = Umbel{get(umbel->rays()), get(umbel->ray_length()), get(umbel->angle()),
                             get(umbel->heads()), get(umbel->stalk())};
    }
  }

  const Job& job_;
  FlowerRule species_;
  Kernel& kernel_;
  std::size_t row_;
  Key key_;
};

}  // namespace

int Variant::add_to(Chunk& chunk) const {
  const auto parts_of = [](const std::vector<LabelledMesh>& level) {
    std::vector<const LabelledMesh*> parts;
    for (const LabelledMesh& part : level) parts.push_back(&part);
    return parts;
  };
  const int mesh = chunk.add_mesh(name, parts_of(levels.front()));
  for (const auto& level : std::span(levels).subspan(1)) chunk.add_lod(mesh, parts_of(level));
  return mesh;
}

void grow_variants(const Job& job, FlowerRule species, std::size_t first, std::size_t count,
                   Arena& arena, const std::function<void(std::size_t, const Variant&)>& take) {
  Kernel kernel = job.kernel(arena, count);
  kernel.bind_rows(Input::thing, [&](std::size_t row) { return key_of(species, first + row); });
  Variant variant;
  for (std::size_t row = 0; row < count; ++row) {
    VariantReader reader(job, species, kernel, row, key_of(species, first + row));
    Flower flower = reader.read();
    if (flower.triangles() * static_cast<double>(count) > variants_triangle_limit) {
      throw Error(
          species->location,
          fmt::format("{} variants of this flower have {:.0f} triangles, and the limit is {:.0f}",
                      count, flower.triangles() * static_cast<double>(count),
                      variants_triangle_limit));
    }
    variant.name = fmt::format("{} {}", species->name, first + row + 1);
    const int lods = reader.get(species.lods());
    variant.levels.resize(
        static_cast<std::size_t>(std::min(lods, job.options.lods.value_or(lods))) + 1);
    for (std::vector<LabelledMesh>& level : variant.levels) {
      const bool is_full = &level == variant.levels.data();
      if (!is_full) flower = flower.coarser();
      level.resize(reader.materials.size());
      std::vector<Mesh*> meshes;
      for (LabelledMesh& part : level) {
        part.label = {"flower", species->name, reader.materials[meshes.size()]};
        meshes.push_back(&part.mesh);
      }
      const Eigen::AlignedBox3d heads = grow(flower, meshes);
      if (is_full) variant.heads = heads;
    }
    take(first + row, variant);
  }
}

}  // namespace wayside
