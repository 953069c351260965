#pragma once

#include "runtime/geometry/polygon.hpp"

namespace wayside {

/// Any area of the map, to a tenth of a millimetre.
class Region {
 public:
  /// Adds anticlockwise outlines.
  void add(std::span<const Ring> outlines);

  /// Rolls a disc round the outside, and fills all that it cannot reach. Then leaves out the
  /// vertices that change the edge by less than `tolerance`.
  void close(double radius, double tolerance);

  [[nodiscard]] const std::vector<Ring>& rings() const { return rings_; }

 private:
  std::vector<Ring> rings_;
};

}  // namespace wayside
