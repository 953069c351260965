#pragma once

// Evenly spaced streamlines (Jobard and Lefer, 1997).

#include "runtime/streets/town.hpp"

namespace wayside {

/// The distance between a traced street's points, in metres.
inline constexpr double street_step = 8;

/// Tier by tier, each street starts on an earlier one and across it, wherever no street of that
/// direction is within the spacing. It ends where it would be too close, too long or too steep.
std::vector<Street> trace_streets(const TownDesign& design, const StreetField& field);

/// The same line, with points at most a step apart.
Polyline in_steps(const Polyline& line);

}  // namespace wayside
