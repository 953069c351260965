#pragma once

#include "runtime/formats/gltf/chunk.hpp"
#include "runtime/graph/arena.hpp"
#include "runtime/terrain/tile.hpp"

namespace wayside {

/// One thread's buffers, reused from chunk to chunk.
struct Scratch {
  Arena arena;
  MeshSet meshes;
  MeshSet shared_meshes;  ///< Of the prototype that is being placed.
  Tile tile;
  Chunk chunk;
  std::vector<float> heights;  ///< The chunk's part of the heightmap.
};

}  // namespace wayside
