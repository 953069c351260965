#pragma once

#include "runtime/roads/contacts.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// From wished heights, the built one of every station in order: smooth, within each road's grade,
/// cut and fill, agreeing at junctions, and with headroom at overpasses. A higher priority is
/// settled first. A change reaches only as far as a ramp from it would.
std::vector<double> design_heights(std::span<const Road> roads, std::span<const Contact> contacts);

/// Gives the stations those heights, and warns of each road that could not keep a limit.
void set_heights(std::span<Road> roads, std::span<const double> heights,
                 std::span<const Contact> contacts, Diagnostics& warnings);

}  // namespace wayside
