#pragma once

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// Adds what lies on the paving between these stations of a stretch: lines, stop lines, crosswalks
/// and the median. Each follows the paving's own stations, a little above it.
void add_markings(const Network& network, const Stretch& stretch, std::span<const Station> stations,
                  MeshSet& meshes);

}  // namespace wayside
