#pragma once

#include "runtime/build/species.hpp"
#include "runtime/flora/spots.hpp"
#include "runtime/terrain/tile.hpp"

namespace wayside {

/// A scatter rule, with the variants of its species grown.
class Scatter {
 public:
  Scatter(const Job& job, const Rule& rule, const Box2& land);

  /// Plants an area of a tile, and adds the flowers to the workbench's chunk.
  void plant(const Box2& area, const Tile& tile, const Earthworks& earthworks,
             Workbench& bench) const;

 private:
  class Planter;

  const Job& job_;
  const Rule& rule_;
  double spacing_ = 0;
  std::size_t variants_each_ = 0;
  std::vector<Sowing> sowings_;
  std::vector<Variant> variants_;  ///< Species by species.
};

}  // namespace wayside
