#pragma once

#include "runtime/chunks/dependencies.hpp"
#include "runtime/chunks/world_plan.hpp"

namespace wayside {

/// The shaped ground of an area, as a chunk's input. The hash covers the land and the roads that
/// can shape it. A mesher gets earthworks that note any question about a place further away.
class GroundExcerpt {
 public:
  GroundExcerpt() = default;
  /// `surface` is a number from `WorldPlan::add_surface`.
  GroundExcerpt(const WorldPlan& plan, const Box2& area, std::size_t surface = 0);

  /// Also takes in the road that is nearest to each place in the area, however far that is.
  void reach_nearest_roads();

  /// They set `has_strayed` when they are asked about more than is hashed.
  [[nodiscard]] Earthworks earthworks(bool& has_strayed) const;
  [[nodiscard]] std::size_t surface() const { return surface_; }

  void list_in(Dependencies& dependencies) const;

  /// Fills in the plan's hashes of the land.
  static void hash_plan(WorldPlan& plan);

 private:
  const WorldPlan* plan_ = nullptr;
  std::size_t surface_ = 0;
  Box2 area_;
  DependencyBounds bounds_;
};

}  // namespace wayside
