#pragma once

#include "runtime/roads/contacts.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// A height for every station in order.
struct Design {
  std::vector<double> unlifted;  ///< Before any road is lifted over another.
  std::vector<double> lifted;    ///< Empty if none is.
};

/// From target heights, the built ones: smooth, within each road's grade,
/// cut and fill, agreeing at junctions, and with headroom at overpasses. A higher priority is
/// settled first. A change reaches only as far as a ramp from it would.
Design design_heights(std::span<const Road> roads, std::span<const Contact> contacts);

/// Gives the stations those heights, and warns of each road that could not keep a limit.
void set_heights(std::span<Road> roads, const Design& design, std::span<const Contact> contacts,
                 Diagnostics& warnings);

}  // namespace wayside
