#pragma once

#include <span>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// The heights of a bridge's deck and of the road just beyond it.
class DeckProfile {
 public:
  struct Knot {
    double station;
    double height;
    Vec2 heading;
  };

  /// A plane that follows the deck near one station, and nowhere rises over it.
  struct Plane {
    Vec2 gradient;
    double drop;  ///< Metres under the deck at that station. It is 0 on an even grade.
  };

  /// At least two knots, in order.
  explicit DeckProfile(std::span<const Knot> knots) : knots_(knots) {}

  [[nodiscard]] Vec2 heading_at(double station) const { return after(station)->heading; }
  /// From `reach` before the station to `reach` after it.
  [[nodiscard]] Plane plane_under(double station, double reach) const;

 private:
  [[nodiscard]] std::span<const Knot>::iterator after(double station) const;
  [[nodiscard]] double height_at(double station) const;

  std::span<const Knot> knots_;
};

}  // namespace wayside
