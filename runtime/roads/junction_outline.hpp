#pragma once

#include "runtime/roads/junction.hpp"

namespace wayside {

/// From a junction's pieces, finds its arms, kerbs, vertices and triangles, all at height 0. The
/// arms' vertices are exactly their roads'. Leaves no triangles if the arms are trimmed too little.
void triangulate_junction(Junction& junction, std::span<const Road> roads, int attempt);

}  // namespace wayside
