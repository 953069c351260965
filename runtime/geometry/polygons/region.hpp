#pragma once

#include "runtime/geometry/polygons/polygon.hpp"

namespace wayside {

/// Any area of the map, to a tenth of a millimetre.
class Region {
 public:
  /// The union of anticlockwise outlines, wider by a margin that hides the seams between them.
  Region(std::span<const Ring> outlines, double margin);

  /// Adds anticlockwise outlines as they are.
  void add(std::span<const Ring> outlines);

  /// The morphological closing: takes the margin off again, and fills each notch and hole that a
  /// disc of `radius` cannot enter. Simplifies the edge to within `tolerance`.
  [[nodiscard]] std::vector<Ring> closed(double radius, double tolerance) const;

  [[nodiscard]] const std::vector<Ring>& rings() const { return rings_; }

 private:
  std::vector<Ring> rings_;
  double margin_;
};

}  // namespace wayside
