#include "runtime/build/species.hpp"

#include "runtime/flora/flower.hpp"
#include "runtime/geometry/chance.hpp"

namespace wayside {
namespace {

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
    Flower flower;
    flower.petals = get<int>(species_, "petals");
    const auto segments = get<List>(species_, "segments");
    if (segments.size() != 2)
      throw Fault(species_.location_of("segments"), "`segments` is `[across, along]`");
    const auto number = [&](std::string_view property) { return get<double>(species_, property); };
    const auto curve = [&](std::string_view property) {
      return get<const Curve*>(species_, property);
    };
    flower.petal = {segments[0].as<int>(), segments[1].as<int>(), number("length"),
                    number("width"),       number("depth"),       number("convexity"),
                    number("tip_factor"),  curve("outline"),      curve("depth_curve"),
                    curve("reach_curve")};
    flower.petal_colours = paint(flower.petal);
    if (const auto* core = get<const Rule*>(species_, "core")) {
      flower.core = {get<double>(*core, "radius"), get<double>(*core, "height"),
                     to_light(get<Colour>(*core, "colour"))};
    }
    if (const auto* stem = get<const Rule*>(species_, "stem")) {
      flower.stem = {get<double>(*stem, "height"), get<double>(*stem, "radius"),
                     to_light(get<Colour>(*stem, "colour"))};
    }
    return flower;
  }

 private:
  /// The palette's first colour, each mask laying the next one over it, all under the shading.
  std::span<const Light> paint(const PetalShape& petal) {
    const auto palette = get<List>(species_, "palette");
    if (palette.empty())
      throw Fault(species_.location_of("palette"), "a `palette` needs at least one colour");
    const auto columns = static_cast<std::size_t>(petal.across) + 1;
    const auto colours =
        kernel_.arena().array<Light>(columns * (static_cast<std::size_t>(petal.along) + 1));
    const auto along = [&](std::size_t i) {
      return std::floor(static_cast<double>(i) / static_cast<double>(columns)) / petal.along;
    };
    std::ranges::fill(colours, to_light(palette[0].as<Colour>()));
    std::size_t next = 1;
    for (const Value mask : get<List>(species_, "masks")) {
      Kernel kernel = job_.kernel(kernel_.arena(), colours.size());
      kernel.bind(Input::thing, key_);
      kernel.bind_rows(Input::petal_u, [&](std::size_t i) {
        return static_cast<double>(i % columns) / petal.across;
      });
      kernel.bind_rows(Input::petal_v, along);
      const Column amounts = kernel.column(mask.as<Rule>(), "amount");
      const Light colour = to_light(palette[next++ % palette.size()].as<Colour>());
      for (std::size_t i = 0; i < colours.size(); ++i)
        colours[i] = blend(colours[i], colour, std::clamp(amounts[i].as<float>(), 0.0F, 1.0F));
    }
    const auto shading = get<Curve>(species_, "shading");
    for (std::size_t first = 0; first < colours.size(); first += columns) {
      const auto shade = static_cast<float>(shading(along(first)));
      for (Light& colour : colours.subspan(first, columns)) colour = scaled(colour, shade);
    }
    return colours;
  }

  const Job& job_;
  const Rule& species_;
  Kernel& kernel_;
  std::size_t row_;
  Key key_;
};

}  // namespace

void grow_variants(const Job& job, const Rule& species, std::size_t first, std::size_t count,
                   Arena& arena, const std::function<void(std::size_t, LabelledMesh&)>& take) {
  Kernel kernel = job.kernel(arena, count);
  kernel.bind_rows(Input::thing, [&](std::size_t row) { return key_of(species, first + row); });
  LabelledMesh flower;
  for (std::size_t row = 0; row < count; ++row) {
    VariantReader reader(job, species, kernel, row, key_of(species, first + row));
    flower.label = {"flower", species.name,
                    job.materials.of(reader.get<const Rule*>(species, "material"))};
    job.materials.load(flower.label.material);
    grow(reader.read(), flower.mesh);
    take(first + row, flower);
  }
}

}  // namespace wayside
