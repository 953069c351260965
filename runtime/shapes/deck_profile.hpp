#pragma once

#include <span>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// The heights of a bridge's deck and of the road just beyond it.
class DeckProfile {
 public:
  struct Knot {
    double station;
    Vec3 position;
    Vec2 heading;
  };

  /// A plane that follows the deck near one station, and nowhere rises over it.
  struct Plane {
    Vec2 gradient;
    double drop;  ///< Metres under the deck at that station. It is 0 on a straight, even grade.
  };

  /// At least two knots, in order.
  explicit DeckProfile(std::span<const Knot> knots) : knots_(knots) {}

  /// For an outline whose corners are given from its middle, which lies at `station`.
  [[nodiscard]] Plane plane_under(double station, const Vec2& middle,
                                  std::span<const Vec2> corners) const;

 private:
  [[nodiscard]] std::span<const Knot>::iterator after(double station) const;
  [[nodiscard]] double height_at(double station) const;
  /// Of the deck across a point, which is within `reach` of a station along the road.
  [[nodiscard]] double height_over(const Vec2& point, double station, double reach) const;

  std::span<const Knot> knots_;
};

}  // namespace wayside
