#pragma once

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// Adds what lies on the paving between these stations of a stretch: lines, stop lines, crosswalks
/// and the median. Each follows the paving's own stations, a little above it.
void add_markings(const Network& network, const Stretch& stretch, std::span<const Station> stations,
                  MeshSet& meshes);

/// Carries the lane lines of the roads that run through a long junction, such as a slip road's
/// merge, wherever no road that counts for as much is in their way.
void add_markings(const Junction& junction, std::span<const Road> roads, MeshSet& meshes);

}  // namespace wayside
