#pragma once

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/roads/junction.hpp"
#include "runtime/terrain/earthworks.hpp"

namespace wayside {

/// Adds a junction's paving and borders, and in the air its underside. Where surfaces differ, the
/// road of higher priority keeps its own right through, and the others stop at its edge.
void add_junction(const Junction& junction, std::span<const Road> roads,
                  const Earthworks& earthworks, MeshSet& meshes);

/// A junction's pieces, the one whose road counts for most first.
std::vector<Piece> ranked_pieces(const Junction& junction, std::span<const Road> roads);

}  // namespace wayside
