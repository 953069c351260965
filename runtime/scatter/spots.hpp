#pragma once

#include <functional>
#include <span>

#include "runtime/geometry/random.hpp"
#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// How one species of a scatter is spread.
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

/// Visits the spots in an area, including its south and west edges. Each species has its own
/// blue-noise pattern, in which no two spots are closer than `spacing`.
void each_spot(std::span<const Sowing> species, double spacing, const Box2& area,
               const std::function<void(const Spot&)>& visit);

/// Whether a spot is kept. Of two species' spots that are too close, a weighted random rank keeps
/// one, so adding a species removes some plants and moves none. This costs more than most density
/// rules do, so call it last.
bool wins(const Spot& spot, std::span<const Sowing> species, double spacing);

}  // namespace wayside
