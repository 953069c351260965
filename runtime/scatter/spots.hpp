#pragma once

#include <functional>
#include <span>

#include "runtime/geometry/random.hpp"
#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// One species' claim on a scatter's ground.
struct Sowing {
  Key key;
  double weight = 1;
  double clump = 0;  ///< The width of its patches in metres; 0 if it grows everywhere.
  double cover = 1;  ///< The share of the ground that they take.
};

/// A place where a flower may grow.
struct Spot {
  Vec2 position;
  Key key;
  std::size_t species;
  Eigen::Vector<std::int64_t, 2> cell;  ///< Of its species' pattern.
};

/// About how many spots there are in a square of side `spacing`.
inline constexpr double spots_per_square = 0.66;

/// Visits the spots in an area, which holds its south and west edges. Each species has a blue-noise
/// pattern of its own, in which no two on the whole map are closer than `spacing`.
void each_spot(std::span<const Sowing> species, double spacing, const Box2& area,
               const std::function<void(const Spot&)>& visit);

/// Where spots of two species clash a draw decides, so a new species takes some spots from the
/// others and moves none. This costs more than most densities do, and so is best asked last.
bool wins(const Spot& spot, std::span<const Sowing> species, double spacing);

}  // namespace wayside
