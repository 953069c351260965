#include "runtime/chunks/lods_and_colliders.hpp"

#include <meshoptimizer.h>

namespace wayside {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::array solid_roles = {"terrain", "road", "junction", "deck",    "sidewalk", "roadbed",
                                    "pier",    "arch", "pillar",   "railing", "structure"};
// Paving and its borders are all edge, and edges are kept.
constexpr std::array simplified_roles = {"terrain", "pier",    "arch",
                                         "pillar",  "railing", "structure"};

/// Moves the triangles that may lie under a road to a list of their own. Simplified, they would
/// rise through it.
Indices take_near_roads(const Mesh& mesh, const Earthworks& earthworks, Indices& rest) {
  Indices near;
  rest.clear();
  std::vector<const Pad*> pads;
  for (auto corner = mesh.indices.begin(); corner != mesh.indices.end(); corner += 3) {
    Box2 box;
    for (const std::uint32_t index : std::span(corner, 3))
      box.extend(xy(mesh.origin + map_from_gltf(mesh.positions[index])));
    earthworks.find_pads(box, pads);
    Indices& list = pads.empty() ? rest : near;
    list.insert(list.end(), corner, corner + 3);
  }
  return near;
}

}  // namespace

void add_lods_and_colliders(const Job& job, const LabelledMesh& mesh, int number,
                            const Earthworks* earthworks, Chunk& chunk) {
  const std::string_view role = mesh.label.role;
  if (const std::string_view suffix = job.options.target->collider_suffix;
      !suffix.empty() && std::ranges::count(solid_roles, role) > 0)
    chunk.add_collider(number, suffix);
  if (job.lods() == 0 || std::ranges::count(simplified_roles, role) == 0) return;

  const std::vector<Float3>& positions = mesh.mesh.positions;
  Indices free = mesh.mesh.indices;
  const Indices fixed =
      role == "terrain" ? take_near_roads(mesh.mesh, *earthworks, free) : Indices();
  const float scale =
      meshopt_simplifyScale(positions.front().data(), positions.size(), sizeof(Float3));
  std::size_t finer = mesh.mesh.indices.size();
  float error = 0.4F;  // metres
  for (int level = 0; level < job.lods(); ++level, error *= 4) {
    // Open edges stay as they are, so that a chunk meets its neighbours at any two levels.
    Indices coarser(free.size());
    coarser.resize(meshopt_simplify(coarser.data(), free.data(), free.size(),
                                    positions.front().data(), positions.size(), sizeof(Float3), 0,
                                    error / scale, meshopt_SimplifyLockBorder, nullptr));
    coarser.insert(coarser.end(), fixed.begin(), fixed.end());
    if (coarser.empty() || 10 * coarser.size() > 9 * finer) continue;
    chunk.add_lod(number, coarser);
    finer = coarser.size();
  }
}

}  // namespace wayside
