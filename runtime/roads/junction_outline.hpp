#pragma once

#include "runtime/geometry/digest.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

std::vector<Arm> list_arms(const Junction& junction, std::span<const Road> roads);

/// From a junction's pieces and arms, finds its kerbs, vertices and triangles, all at height 0. The
/// arms' vertices are exactly their roads'. Leaves no triangles if the arms are trimmed too little.
void triangulate_junction(Junction& junction, std::span<const Road> roads);

/// A hash of all that decides whether that succeeds.
Key outline_key(const Junction& junction, std::span<const Road> roads);

}  // namespace wayside
