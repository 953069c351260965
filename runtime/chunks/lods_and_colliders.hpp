#pragma once

#include "runtime/bind/job.hpp"
#include "runtime/formats/gltf/chunk.hpp"
#include "runtime/terrain/earthworks.hpp"

namespace wayside {

/// Gives a chunk the collider and the lower levels of detail that the build wants for a mesh, which
/// is there already under `number`. A terrain mesh needs its `earthworks`.
void add_lods_and_colliders(const Job& job, const LabelledMesh& mesh, int number,
                            const Earthworks* earthworks, Chunk& chunk);

}  // namespace wayside
