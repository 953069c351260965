#pragma once

#include "runtime/geometry/polygons/polygon.hpp"

namespace wayside {

struct RoundedRing {
  Ring ring;                  ///< May cross itself, if other parts lie close to a corner.
  std::vector<Ring> fillets;  ///< The areas that were added.
  double least_radius = infinity;
};

/// Makes one inward corner of each two that lie close together, with at most a small outward one
/// between them. Else neither would have room for its kerb.
Ring with_corners_merged(const Ring& ring);

/// Rounds each inward corner of paving with a kerb of the given radius, or as much as fits.
RoundedRing round_kerb_corners(const Ring& ring, double radius);

}  // namespace wayside
