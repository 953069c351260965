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

Key key_of(const Rule& species, std::size_t variant) {
  return mix_keys(hash_text(species.identity), variant);
}

/// Reads one variant from a kernel that has a row for each.
class VariantReader {
 public:
  VariantReader(const Job& job, const Rule& species, Kernel& kernel, std::size_t row, Key key)
      : job_(job), species_(species), kernel_(kernel), row_(row), key_(key) {}

  template <class T>
  T get(const Rule& rule, std::string_view property) {
    return kernel_.column(rule, property)[row_].as<T>();
  }

  Flower read() {
    materials = {job_.materials.of(get<const Rule*>(species_, "material"))};
    job_.materials.load(materials.front());
    Flower flower;
    flower.key = mix_keys(key_, job_.options.seed);
    flower.bloom = get<double>(species_, "bloom");
    flower.whorls.push_back(whorl(species_));
    for (const Value more : get<List>(species_, "whorls"))
      flower.whorls.push_back(whorl(more.as<Rule>()));
    if (const auto* core = get<const Rule*>(species_, "core")) {
      flower.core = {get<double>(*core, "radius"), get<double>(*core, "height"),
                     light(*core, "colour"), get<int>(*core, "florets"),
                     light(*core, "rim_colour")};
    }
    if (const auto* rule = get<const Rule*>(species_, "stem")) flower.stem = stem(*rule);
    if (const auto* cluster = get<const Rule*>(species_, "cluster")) read_cluster(*cluster, flower);
    if (flower.triangles() > triangle_limit) {
      throw Error(species_.location,
                  fmt::format("this flower has {:.0f} triangles, and the limit is {:.0f}",
                              flower.triangles(), triangle_limit));
    }
    return flower;
  }

  std::vector<const Material*> materials;  ///< Of each of the flower's meshes.

 private:
  LinearRgb light(const Rule& rule, std::string_view property) {
    return to_linear(get<Colour>(rule, property));
  }

  Whorl whorl(const Rule& rule) {
    const auto number = [&](std::string_view property) { return get<double>(rule, property); };
    const auto curve = [&](std::string_view property) { return get<const Curve*>(rule, property); };
    const auto segments = get<List>(rule, "segments");
    const auto palette = get<List>(rule, "palette");
    if (segments.size() != 2)
      throw Error(rule.location_of("segments"), "`segments` is `[across, along]`");
    if (palette.empty())
      throw Error(rule.location_of("palette"), "a `palette` needs at least one colour");
    Whorl whorl{.petals = get<int>(rule, "petals"),
                .across = segments[0].as<int>(),
                .along = segments[1].as<int>(),
                .length = number("length"),
                .width = number("width"),
                .depth = number("depth"),
                .convexity = number("convexity"),
                .tip_factor = number("tip_factor"),
                .outline = curve("outline"),
                .depth_curve = curve("depth_curve"),
                .reach_curve = curve("reach_curve"),
                .ruffle = number("ruffle"),
                .ruffles = number("ruffles"),
                .twist = number("twist"),
                .fused = number("fused"),
                .tilt = number("tilt"),
                .turn = number("turn"),
                .lift = number("lift"),
                .spread = number("spread"),
                .variation = number("variation"),
                .spiral = get<bool>(rule, "spiral"),
                .inner_size = number("inner_size"),
                .inner_tilt = number("inner_tilt"),
                .shading = curve("shading"),
                .key = mix_keys(mix_keys(key_, job_.options.seed), hash_text(rule.identity))};
    if (const auto masks = get<List>(rule, "masks"); masks.empty()) {
      whorl.colour = to_linear(palette[0].as<Colour>());
    } else if (masks.size() > mask_limit) {
      throw Error(rule.location_of("masks"),
                  fmt::format("a petal has at most {} masks", mask_limit));
    } else {
      whorl.mesh = materials.size();
      materials.push_back(job_.materials.with_texture(
          *materials.front(), paint_petal(job_, species_.name, palette, masks,
                                          get<unsigned>(rule, "resolution"), key_)));
    }
    return whorl;
  }

  Stem stem(const Rule& rule) {
    Stem stem{get<double>(rule, "height"), get<double>(rule, "radius"), get<double>(rule, "bend"),
              get<double>(rule, "nod"), light(rule, "colour")};
    if (const auto* leaves = get<const Rule*>(rule, "leaves")) {
      const auto [low, high] = get<Range>(*leaves, "between");
      if (!(std::min(low, high) >= 0 && std::max(low, high) <= 1))
        throw Error(leaves->location_of("between"), "`between` must lie in 0 .. 1");
      stem.leaves = {whorl(*leaves), low, high};
    }
    return stem;
  }

  void read_cluster(const Rule& rule, Flower& flower) {
    if (!flower.stem)
      throw Error(species_.location_of("cluster"), "a `cluster` needs a `stem` to grow on");
    const auto number = [&](std::string_view property) { return get<double>(rule, property); };
    if (rule.kind == Kind::spike) {
      flower.cluster = Spike{get<int>(rule, "heads"),
                             number("share"),
                             number("stalk"),
                             number("angle"),
                             number("tip_size"),
                             get<int>(rule, "ring"),
                             get<bool>(rule, "one_sided")};
    } else {
      flower.cluster = Umbel{get<int>(rule, "rays"), number("ray_length"), number("angle"),
                             get<int>(rule, "heads"), number("stalk")};
    }
  }

  const Job& job_;
  const Rule& species_;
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

void grow_variants(const Job& job, const Rule& species, std::size_t first, std::size_t count,
                   Arena& arena, const std::function<void(std::size_t, const Variant&)>& take) {
  Kernel kernel = job.kernel(arena, count);
  kernel.bind_rows(Input::thing, [&](std::size_t row) { return key_of(species, first + row); });
  Variant variant;
  for (std::size_t row = 0; row < count; ++row) {
    VariantReader reader(job, species, kernel, row, key_of(species, first + row));
    Flower flower = reader.read();
    if (flower.triangles() * static_cast<double>(count) > variants_triangle_limit) {
      throw Error(
          species.location,
          fmt::format("{} variants of this flower have {:.0f} triangles, and the limit is {:.0f}",
                      count, flower.triangles() * static_cast<double>(count),
                      variants_triangle_limit));
    }
    variant.name = fmt::format("{} {}", species.name, first + row + 1);
    const int lods = reader.get<int>(species, "lods");
    variant.levels.resize(
        static_cast<std::size_t>(std::min(lods, job.options.lods.value_or(lods))) + 1);
    for (std::vector<LabelledMesh>& level : variant.levels) {
      const bool is_full = &level == variant.levels.data();
      if (!is_full) flower = flower.coarser();
      level.resize(reader.materials.size());
      std::vector<Mesh*> meshes;
      for (LabelledMesh& part : level) {
        part.label = {"flower", species.name, reader.materials[meshes.size()]};
        meshes.push_back(&part.mesh);
      }
      const Eigen::AlignedBox3d heads = grow(flower, meshes);
      if (is_full) variant.heads = heads;
    }
    take(first + row, variant);
  }
}

}  // namespace wayside
