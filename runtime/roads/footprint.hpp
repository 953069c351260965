#pragma once

#include "runtime/roads/junction.hpp"

namespace wayside {

/// The outline of two nearly straight pieces that cross at a fair angle, with rounded kerbs.
/// Nothing for any other junction.
std::optional<Ring> simple_footprint(const Junction& junction, std::span<const Road> roads);

/// The outline and islands of any junction: the union of its pieces, with rounded kerbs, and with
/// gaps too narrow for the sidewalks (in a cramped one, for anything) paved over. `attempt` varies
/// it slightly.
std::vector<Ring> general_footprint(const Junction& junction, std::span<const Road> roads,
                                    int attempt);

/// If `narrow` goes straight on from the end of the wider road, the length over which it narrows.
double taper_length(const Preset& narrow, const Vec2& narrow_inward, const Preset& wide,
                    const Vec2& wide_inward);

}  // namespace wayside
