#pragma once

#include <deque>

#include "runtime/bind/site.hpp"
#include "runtime/chunks/chunk_grid.hpp"
#include "runtime/roads/network_index.hpp"
#include "runtime/terrain/earthworks.hpp"

namespace wayside {

/// All that is settled for the whole world before any chunk is meshed. Features plan from it and
/// pick their inputs from it; a mesher never sees it.
class WorldPlan {
 public:
  WorldPlan(Job& job, const Rule& rule);

  /// A grid of heights that the roads shape. The first is that of the terrain's mesh.
  struct Surface {
    const Heightfield* land;  ///< Null for level ground.
    int refinement;
    std::optional<Earthworks> earthworks = {};  ///< There after `detail`.
  };
  /// Adds another, on the same land, and returns its number.
  std::size_t add_surface(const Heightfield& land);
  [[nodiscard]] const Surface& surface(std::size_t number) const { return surfaces_[number]; }

  /// Makes the outlines and pads of the flagged road parts, and the earthworks of those pads.
  void detail(const std::vector<bool>& is_required);
  [[nodiscard]] std::size_t part_count() const {
    return network.stretches.size() + network.junctions.size();
  }

  Job& job;
  const Site site;
  Network network;
  const NetworkIndex index;
  ChunkGrid grid;

  /// Hashes that many chunks share, from `hash_plan`. Empty unless the job needs keys.
  struct Hashes {
    std::vector<Key> roads;
    std::vector<std::vector<Key>> stations;  ///< Along each road, the sum of those so far.
    std::vector<Key> parts;
    std::vector<Key> land_blocks;
  } hashes;

 private:
  std::vector<Pad> pads_;
  std::deque<Surface> surfaces_;
};

}  // namespace wayside
