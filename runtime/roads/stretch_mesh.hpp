#pragma once

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/roads/network.hpp"
#include "runtime/terrain/earthworks.hpp"

namespace wayside {

/// Adds part of a stretch: paving, borders, median and markings. Parts that are cut at the road's
/// own stations meet exactly.
void add_stretch(const Network& network, const Stretch& stretch, const Interval& part,
                 const Earthworks& earthworks, MeshSet& meshes);

}  // namespace wayside
