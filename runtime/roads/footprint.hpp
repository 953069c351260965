#pragma once

#include "runtime/roads/junction.hpp"

namespace wayside {

/// The outline of two nearly straight pieces that cross at a fair angle, with rounded kerbs.
/// Nothing for any other junction.
std::optional<Ring> simple_footprint(const Junction& junction, std::span<const Road> roads);

/// The outline and islands of any junction: the union of its pieces, with rounded kerbs, and with
/// gaps too narrow for the sidewalks paved over. `attempt` varies it slightly.
std::vector<Ring> general_footprint(const Junction& junction, std::span<const Road> roads,
                                    int attempt);

}  // namespace wayside
