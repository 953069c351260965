#pragma once

#include "runtime/build/job.hpp"

namespace wayside {

/// Grows some variants of a flower rule, and hands each to `take`, which may keep the mesh.
void grow_variants(const Job& job, const Rule& species, std::size_t first, std::size_t count,
                   Arena& arena,
                   const std::function<void(std::size_t variant, LabelledMesh& flower)>& take);

}  // namespace wayside
