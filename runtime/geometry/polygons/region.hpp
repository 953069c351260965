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

  /// Without its margin, and with all filled that a disc rolled round the outside cannot reach.
  /// Leaves out the vertices that change the edge by less than `tolerance`.
  [[nodiscard]] std::vector<Ring> closed(double radius, double tolerance) const;

  [[nodiscard]] const std::vector<Ring>& rings() const { return rings_; }

 private:
  std::vector<Ring> rings_;
  double margin_;
};

}  // namespace wayside
