#pragma once

#include "runtime/bind/flora/species.hpp"
#include "runtime/chunks/canvas.hpp"
#include "runtime/scatter/spots.hpp"

namespace wayside {

/// A scatter rule, with the variants of its species grown.
class Scatter {
 public:
  /// `earlier` are the scatters before it in the world's list.
  Scatter(const Job& job, const ScatterRule& rule, const Box2& land,
          std::span<const Scatter> earlier);

  /// Whether its formulas read `ground.road_distance`.
  [[nodiscard]] bool measures_to_roads() const { return measures_to_roads_; }

  void plant(const Tile& tile, const Earthworks& earthworks, Canvas& canvas) const;

  /// All the rest follows from the rule. The sowings' keys depend on earlier scatters too.
  void list_in(Dependencies& dependencies) const { dependencies.add(rule_, sowings_); }

 private:
  class Planter;

  [[nodiscard]] bool sows(Key key) const;

  ScatterRule rule_;
  double spacing_ = 0;
  std::size_t variants_each_ = 0;
  bool measures_to_roads_ = false;
  std::vector<Sowing> sowings_;
  std::vector<Variant> variants_;  ///< Species by species.
};

}  // namespace wayside
