#pragma once

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/roads/border_mesh.hpp"
#include "runtime/roads/junction.hpp"

namespace wayside {

/// Adds a junction's paving and borders, and in the air its underside. Where surfaces differ, the
/// road of higher priority keeps its own right through, and the others stop at its edge.
void add_junction(const Junction& junction, std::span<const Road> roads,
                  const Earthworks& earthworks, MeshSet& meshes);

/// A kerb's line, with sidewalks that pass smoothly from one arm's to the next one's.
std::vector<EdgePoint> edge_along(const Kerb& kerb, const Junction& junction,
                                  std::span<const Road> roads);

/// A junction's pieces, the one whose road counts for most first.
std::vector<Piece> ranked_pieces(const Junction& junction, std::span<const Road> roads);

}  // namespace wayside
