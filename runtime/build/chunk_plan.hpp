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
  bool has_terrain = false;
  std::vector<StretchPart> paving = {};
  std::vector<StretchPart> props = {};
  std::vector<const Stretch*> spans = {};
  std::vector<const Junction*> junctions = {};
};

/// The squares are the terrain's tiles if there is a lattice, and else 512 m wide.
std::vector<ChunkPlan> plan_chunks(const Network& network, const Lattice* terrain);

}  // namespace wayside
