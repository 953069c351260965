#pragma once

#include "runtime/bind/site.hpp"
#include "runtime/build/chunk_plan.hpp"
#include "runtime/roads/network_index.hpp"

namespace wayside {

/// How much of the world a chunk may look at.
struct Horizon {
  Box2 ground;  ///< Where it may ask for the shaped terrain's height.
  Box2 roads;   ///< Where the roads and the land are that it can depend on.
};

/// `coarsest` is the largest cell of any grid that is shaped, and `finest` that of the mesh.
std::vector<Horizon> horizons_of(const Job& job, const Site& site, const Network& network,
                                 const NetworkIndex& index, std::span<const ChunkPlan> chunks,
                                 double coarsest, double finest);

/// For each chunk, a hash of all that lies within its horizon, and of the rules that build it.
std::vector<Key> keys_of(Job& job, const Site& site, const Network& network,
                         const NetworkIndex& index, std::span<const ChunkPlan> chunks,
                         std::span<const Horizon> horizons);

}  // namespace wayside
