#include "runtime/features/scatter/scatter.hpp"

#include "runtime/features/scatter/planter.hpp"

namespace wayside {
namespace {

class Scatters {
 public:
  explicit Scatters(const WorldPlan& plan) : plan_(plan) {
    for (const ScatterRule& rule : plan.site.scatters)
      scatters_.push_back({plan.job, rule, plan.site.land->field.bounds(), scatters_});
  }

  struct Inputs {
    std::span<const Scatter> scatters;
    GroundExcerpt ground;
    std::span<const Eigen::Vector2i> tiles;
    double tolerance;  ///< Of the terrain's mesh, on whose very triangles the flowers stand.
  };

  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const {
    if (scatters_.empty()) return std::nullopt;
    const Land& land = *plan_.site.land;
    GroundExcerpt ground(plan_, square.area);
    if (std::ranges::any_of(scatters_, &Scatter::measures_to_roads)) ground.reach_nearest_roads();
    return Inputs{scatters_, ground, square.tiles, land.has_mesh ? land.tolerance : 0};
  }

  static void mesh(const Inputs& inputs, Canvas& canvas) {
    const Earthworks& earthworks = canvas.earthworks(inputs.ground);
    for (const Eigen::Vector2i& place : inputs.tiles) {
      const Tile& tile = canvas.tile(inputs.ground, place, inputs.tolerance);
      for (const Scatter& scatter : inputs.scatters) scatter.plant(tile, earthworks, canvas);
    }
  }

 private:
  const WorldPlan& plan_;
  std::vector<Scatter> scatters_;
};

}  // namespace

std::unique_ptr<Feature> plan_scatter(WorldPlan& plan) { return planned<Scatters>(plan); }

}  // namespace wayside
