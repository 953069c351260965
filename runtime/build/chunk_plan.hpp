#pragma once

#include "runtime/roads/network.hpp"

namespace wayside {

/// What one square of the map holds. A bridge or a junction belongs whole to the square that its
/// middle is in.
struct ChunkPlan {
  struct StretchPart {
    const Stretch* stretch;
    Interval interval;
  };

  int column = 0;
  int row = 0;
  Box2 area = {};
  std::vector<Eigen::Vector2i> tiles = {};  ///< Of the terrain.
  std::vector<StretchPart> paving = {};
  std::vector<StretchPart> props = {};
  std::vector<const Stretch*> spans = {};
  std::vector<const Junction*> junctions = {};
};

/// A square is `tiles` of the terrain's tiles wide if there is a lattice, and else 512 m.
std::vector<ChunkPlan> plan_chunks(const Network& network, const Lattice* terrain, int tiles = 1);

}  // namespace wayside
