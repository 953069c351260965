#pragma once

#include "runtime/geometry/polygons/region.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

/// The outline of two nearly straight pieces that cross at a fair angle, with rounded kerbs.
/// Nothing for any other junction.
std::optional<Ring> simple_footprint(const Junction& junction, std::span<const Road> roads);

/// Any junction: the union of its pieces, with rounded kerbs.
Region general_footprint(const Junction& junction, std::span<const Road> roads);

/// Its outline and islands, with gaps too narrow for the sidewalks (in a cramped one, for anything)
/// paved over. Each attempt varies it slightly.
std::vector<Ring> without_narrow_gaps(const Region& footprint, const Junction& junction,
                                      std::span<const Road> roads);

/// If `narrow` goes straight on from the end of the wider road, the length over which it narrows.
double taper_length(const Preset& narrow, const Vec2& narrow_inward, const Preset& wide,
                    const Vec2& wide_inward);

}  // namespace wayside
