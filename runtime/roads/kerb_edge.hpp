#pragma once

#include "runtime/roads/border_mesh.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

/// A kerb's line, with sidewalks that pass smoothly from one arm's to the next one's.
std::vector<EdgePoint> edge_along(const Kerb& kerb, const Junction& junction,
                                  std::span<const Road> roads);

/// The preset whose sidewalk a kerb has.
const Preset& preset_along(const Kerb& kerb, const Junction& junction, std::span<const Road> roads);

}  // namespace wayside
