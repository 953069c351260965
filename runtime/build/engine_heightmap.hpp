#pragma once

#include "runtime/bind/terrain/land.hpp"
#include "runtime/build/chunk_plan.hpp"

namespace wayside {

/// The shaped terrain on the grid that the target's own terrain wants. Each chunk shapes a part.
class EngineHeightmap {
 public:
  EngineHeightmap(Job& job, const Land& land);

  /// The land on that grid, before it is shaped.
  [[nodiscard]] const Heightfield& unshaped() const {
    return resampled_ ? *resampled_ : land_.field;
  }

  /// `earthworks` must be those of `unshaped`.
  void shape_part(const ChunkPlan& chunk, const Earthworks& earthworks,
                  std::vector<float>& heights) const;
  /// The same from a tile that is the whole chunk, and is on this grid.
  void copy_part(const ChunkPlan& chunk, const Tile& tile, std::vector<float>& heights) const;
  /// From any thread.
  void set_part(const ChunkPlan& chunk, std::span<const float> heights);

  /// Gives the sink the file.
  HeightmapEntry write();

 private:
  /// The first sample that is in a chunk, and how many there are each way.
  [[nodiscard]] std::pair<Eigen::Array2i, Eigen::Array2i> samples_in(const ChunkPlan& chunk) const;

  Job& job_;
  const Land& land_;
  std::optional<Heightfield> resampled_;
  Heightfield shaped_;
};

}  // namespace wayside
