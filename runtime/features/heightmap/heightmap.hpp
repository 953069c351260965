#pragma once

#include "runtime/chunks/feature.hpp"
#include "runtime/formats/output/sink.hpp"

namespace wayside {

/// The shaped terrain on the grid that the target's own terrain wants. Each chunk shapes a part.
class EngineHeightmap {
 public:
  /// The world must have a terrain.
  explicit EngineHeightmap(WorldPlan& plan);

  /// A rectangle of samples.
  struct Part {
    Eigen::Array2i first;
    Eigen::Array2i count;
  };
  struct Inputs {
    GroundExcerpt ground;
    Part part;
  };
  [[nodiscard]] std::optional<Inputs> pick(const Square& square) const;
  static void mesh(const Inputs& inputs, Canvas& canvas);

  /// Takes what `mesh` made for a square, from any thread.
  void set_part(const Square& square, std::span<const float> heights);
  /// Comes after all parts are set.
  HeightmapEntry write(Sink& sink);

 private:
  [[nodiscard]] Part part_of(const Square& square) const;

  const WorldPlan& plan_;
  const Land& land_;
  std::optional<Heightfield> resampled_;
  Heightfield shaped_;
  std::size_t surface_ = 0;
};

}  // namespace wayside
