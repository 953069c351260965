#include "runtime/features/scatter/planter.hpp"

#include <fmt/format.h>

namespace wayside {
namespace {

constexpr double spot_limit = 1e9;
constexpr std::size_t flowers_per_chunk_limit = 5'000'000;
constexpr double paving_margin = 0.3;  // metres that stay bare beside a road

/// The random numbers that are sampled from a spot's key.
enum SpotSample : Key { thinning, variant, turn };

bool reads(const Kernel& kernel, const ScatterRule& rule, Input input) {
  return kernel.reads(rule.density(), input) || kernel.reads(rule.scale(), input);
}

}  // namespace

/// Takes spots in batches, and asks the rule about each batch at once.
class Scatter::Planter {
 public:
  Planter(const Scatter& scatter, const Tile& tile, const Earthworks& earthworks, Canvas& canvas)
      : scatter_(scatter),
        tile_(tile),
        earthworks_(earthworks),
        canvas_(canvas),
        meshes_(scatter.variants_.size()) {}

  void add(const Spot& spot) {
    constexpr std::size_t batch = 1024;
    spots_.push_back(spot);
    if (spots_.size() == batch) flush();
  }

  void flush() {
    const ScatterRule rule = scatter_.rule_;
    arena_.reset();
    Kernel kernel = canvas_.kernel(arena_, spots_.size(), earthworks_);
    samples_.resize(spots_.size());
    std::ranges::transform(spots_, samples_.begin(),
                           [&](const Spot& spot) { return tile_.sample(spot.position); });
    const auto bind_if_read = [&](Input input, const auto& value_of_row) {
      if (reads(kernel, rule, input)) kernel.bind_rows(input, value_of_row);
    };
    bind_if_read(Input::place, [&](std::size_t i) { return spots_[i].key; });
    bind_if_read(Input::ground_east, [&](std::size_t i) { return spots_[i].position.x(); });
    bind_if_read(Input::ground_north, [&](std::size_t i) { return spots_[i].position.y(); });
    bind_if_read(Input::ground_height, [&](std::size_t i) { return samples_[i].height; });
    bind_if_read(Input::ground_slope,
                 [&](std::size_t i) { return std::atan(samples_[i].gradient.norm()); });
    bind_if_read(Input::ground_road_distance,
                 [&](std::size_t i) { return road_distance(root(i)); });

    const Rows<double> densities = kernel.column(rule.density());
    const Rows<double> scales = kernel.column(rule.scale());
    for (std::size_t i = 0; i < spots_.size(); ++i) {
      if (sample(spots_[i].key, thinning) < densities[i] &&
          wins(spots_[i], scatter_.sowings_, scatter_.spacing_) &&
          earthworks_.distance_to_road(root(i), paving_margin) >= paving_margin) {
        plant(spots_[i], root(i), scales[i]);
      }
    }
    spots_.clear();
  }

 private:
  [[nodiscard]] Vec3 root(std::size_t i) const {
    return raised(spots_[i].position, samples_[i].height);
  }

  /// The spot before is close by, so its answer bounds the search.
  double road_distance(const Vec3& point) {
    constexpr double no_road = 1e9;
    const double bound =
        std::min(latest_distance_ + (point - latest_point_).norm() + 1e-6, no_road);
    latest_point_ = point;
    return latest_distance_ = earthworks_.distance_to_road(point, bound);
  }

  void plant(const Spot& spot, const Vec3& root, double scale) {
    if (canvas_.chunk().contents().nodes.size() > flowers_per_chunk_limit) {
      throw Error(
          scatter_.rule_.spacing().location(),
          fmt::format("this puts more than {} flowers in one chunk", flowers_per_chunk_limit));
    }
    const std::size_t number = spot.species * scatter_.variants_each_ +
                               mix_keys(spot.key, variant) % scatter_.variants_each_;
    if (!meshes_[number]) meshes_[number] = scatter_.variants_[number].add_to(canvas_.chunk());
    canvas_.chunk().place(*meshes_[number], {root, 2 * pi * sample(spot.key, turn), scale});
  }

  const Scatter& scatter_;
  const Tile& tile_;
  const Earthworks& earthworks_;
  Canvas& canvas_;
  Arena arena_;
  std::vector<Spot> spots_;
  std::vector<std::optional<int>> meshes_;  ///< Of each variant that the chunk holds so far.
  std::vector<GroundSample> samples_;
  Vec3 latest_point_ = Vec3::Zero();
  double latest_distance_ = infinity;
};

Scatter::Scatter(const Job& job, const ScatterRule& rule, const Box2& land,
                 std::span<const Scatter> earlier)
    : rule_(rule) {
  Arena arena;
  Kernel kernel = job.kernel(arena);
  spacing_ = kernel.get(rule.spacing());
  variants_each_ = static_cast<std::size_t>(kernel.get(rule.variants()));
  measures_to_roads_ = reads(kernel, rule, Input::ground_road_distance);
  const auto species = kernel.get(rule.species());
  const auto weights = kernel.get(rule.weights());
  if (species.empty())
    throw Error(rule.species().location(), "a scatter needs at least one of `species`");
  if (weights && weights->size() != species.size()) {
    throw Error(rule.weights().location(), fmt::format("there are {} species, but {} weights",
                                                       species.size(), weights->size()));
  }
  if (const double spots = land.volume() * spots_per_square / square(spacing_);
      spots > spot_limit) {
    throw Error(
        rule.spacing().location(),
        fmt::format("this spacing gives about {:.0f} places for flowers, and the limit is {:.0f}",
                    spots, spot_limit));
  }
  for (std::size_t i = 0; i < species.size(); ++i) {
    const FlowerRule flower = species[i];
    Key key = mix_keys(mix_keys(hash_text(rule->identity), hash_text(flower->identity)),
                       job.options.seed);
    // Nameless scatters of one species would else plant the very same spots.
    while (std::ranges::any_of(earlier, [&](const Scatter& other) { return other.sows(key); }))
      key = mix_keys(key, 0);
    const double weight = weights ? (*weights)[i] : 1;
    if (const auto twin = std::ranges::find(sowings_, key, &Sowing::key); twin != sowings_.end()) {
      twin->weight += weight;
    } else if (weight > 0) {
      sowings_.push_back(
          {key, weight, kernel.get(rule.clump()).value_or(0), kernel.get(rule.cover())});
      grow_variants(
          job, flower, 0, variants_each_, arena,
          [&](std::size_t /*number*/, const Variant& grown) { variants_.push_back(grown); });
    }
  }
}

bool Scatter::sows(Key key) const { return std::ranges::count(sowings_, key, &Sowing::key) > 0; }

void Scatter::plant(const Tile& tile, const Earthworks& earthworks, Canvas& canvas) const {
  Planter planter(*this, tile, earthworks, canvas);
  each_spot(sowings_, spacing_, tile.area(), [&](const Spot& spot) { planter.add(spot); });
  planter.flush();
}

}  // namespace wayside
