#pragma once

#include "runtime/chunks/feature.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

// What the features share that run a road's rules along it.

/// The centre line, level with the lowest of the paving, without the stations that add nothing to
/// its shape. Its points count their stations from `start`.
Path path_along(const Road& road, const Interval& interval, double start, Arena& arena,
                const DeckProfile* profile = nullptr);

/// A kernel that knows which road it works on, and where.
Kernel kernel_at(const Road& road, const Interval& interval, const Ground& ground, Canvas& canvas);

/// Props that one road's rule makes.
struct PropRule {
  Formula<Shape> parts = {};
  std::string_view name = {};
  /// Where the road starts, if the formula reads `station`. Else a far end could not move without
  /// changing every chunk along the road.
  double start = 0;
};

/// Picks the `PropRule`s of roads.
class PropRules {
 public:
  explicit PropRules(const Program& program);

  /// Nothing if the formula makes nothing.
  [[nodiscard]] std::optional<PropRule> of(const Road& road, const Formula<Shape>& parts) const;

 private:
  const Program& program_;
  std::vector<bool> reads_station_;  ///< For each node.
};

/// The ground that props on some roads usually ask about. If they look further, their chunk is
/// still right, but is not cached.
inline Box2 ground_for_props(const Square& square, const Box2& roads) {
  constexpr double reach = 25;  // metres
  return square.area.merged(grown(roads, reach));
}

}  // namespace wayside
