#pragma once

#include "runtime/geometry/mesh_set.hpp"
#include "runtime/roads/road.hpp"
#include "runtime/terrain/earthworks.hpp"

namespace wayside {

/// A point on the edge of the paving, which is on the left as the edge runs.
struct EdgePoint {
  Vec3 position;
  Vec3 outward;  ///< One metre further from the edge; longer at a corner.
  double distance = 0;
  double sidewalk = 0;
  double kerb_height = 0;
  double verge = 0;

  /// The foot of the sidewalk's far side.
  [[nodiscard]] Vec3 outer_side() const { return position + outward * sidewalk; }
};

EdgePoint edge_point(const Station& station, const Preset& preset, bool is_right);

/// Adds the kerb, the sidewalk and, if it is on the `ground`, the roadbed. That slopes into the
/// terrain, or is a wall where a lower road leaves no room.
void add_border(std::span<const EdgePoint> edge, const Preset& preset, const Earthworks* ground,
                MeshSet& meshes);

/// Closes the sidewalks and the roadbed where a road just stops.
void add_dead_end(const Station& station, const Preset& preset, bool is_start,
                  const Earthworks* ground, MeshSet& meshes);

/// The side of a slab that is `depth` thick, out to the edge of the sidewalk.
void add_fascia(std::span<const EdgePoint> edge, double depth, Mesh& mesh);

}  // namespace wayside
