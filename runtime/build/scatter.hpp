#pragma once

#include "runtime/bind/flora/species.hpp"
#include "runtime/scatter/spots.hpp"
#include "runtime/terrain/tile.hpp"

namespace wayside {

/// A scatter rule, with the variants of its species grown.
class Scatter {
 public:
  /// `earlier` are the scatters before it in the world's list.
  Scatter(const Job& job, const Rule& rule, const Box2& land, std::span<const Scatter> earlier);

  /// Plants an area of a tile, and adds the flowers to the scratch's chunk. Formulas see
  /// `ground`.
  void plant(const Box2& area, const Tile& tile, const Earthworks& earthworks, const Ground& ground,
             Scratch& scratch) const;

 private:
  class Planter;

  [[nodiscard]] bool sows(Key key) const;

  const Job& job_;
  const Rule& rule_;
  double spacing_ = 0;
  std::size_t variants_each_ = 0;
  std::vector<Sowing> sowings_;
  std::vector<Variant> variants_;  ///< Species by species.
};

}  // namespace wayside
