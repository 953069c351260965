#include "runtime/features/terrain/terrain.hpp"

namespace wayside {
namespace {

class TerrainMesh {
 public:
  explicit TerrainMesh(const WorldPlan& plan) : plan_(plan) {}

  struct Inputs {
    GroundExcerpt ground;
    std::span<const Eigen::Vector2i> tiles;
    double tolerance;
    Label label;
    TerrainColours colours;
  };

  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const {
    const std::optional<Land>& land = plan_.site.land;
    if (!land || !land->has_mesh) return std::nullopt;
    return Inputs{{plan_, square.area},
                  square.tiles,
                  land->tolerance,
                  {"terrain", land->rule->name, land->material},
                  land->colours};
  }

  static void mesh(const Inputs& inputs, Canvas& canvas) {
    for (const Eigen::Vector2i& place : inputs.tiles)
      canvas.tile(inputs.ground, place, inputs.tolerance)
          .add_to(canvas.meshes()[inputs.label], inputs.colours);
  }

 private:
  const WorldPlan& plan_;
};

}  // namespace

std::unique_ptr<Feature> plan_terrain(WorldPlan& plan) { return planned<TerrainMesh>(plan); }

}  // namespace wayside
