#pragma once

#include "runtime/build/chunk_keys.hpp"
#include "runtime/build/engine_heightmap.hpp"
#include "runtime/build/scatter.hpp"

namespace wayside {

/// Meshes the chunks of a planned world. After it is made it only reads, so threads share it.
class ChunkMaker {
 public:
  /// The pads are those of the network's detailed parts, which must cover the horizon of every
  /// chunk that is asked for.
  ChunkMaker(const Job& job, const Site& site, const Network& network, const NetworkIndex& index,
             std::vector<Pad> pads, int refinement, const EngineHeightmap* heightmap);

  /// False if a rule looked beyond the horizon.
  bool fill(const ChunkPlan& square, const Horizon& horizon, Scratch& scratch) const;
  /// Only the chunk's part of the heightmap.
  void shape_heights(const ChunkPlan& square, std::vector<float>& heights) const;

 private:
  void add_terrain(const ChunkPlan& square, const Ground& ground, Scratch& scratch) const;

  const Job& job_;
  const Site& site_;
  const Network& network_;
  const NetworkIndex& index_;
  const EngineHeightmap* heightmap_;
  std::vector<Pad> pads_;
  Earthworks earthworks_;
  std::optional<Earthworks> heightmaps_earthworks_;  ///< If its grid is not the mesh's.
  std::vector<Scatter> scatters_;
};

}  // namespace wayside
