#pragma once

#include "runtime/bind/job.hpp"

namespace wayside {

/// One flower of a species.
struct Variant {
  std::string name;
  /// The flower itself, then each lower level of detail. Each has a mesh for each material.
  std::vector<std::vector<LabelledMesh>> levels;
  Eigen::AlignedBox3d heads;  ///< Empty if it is all head.

  /// Returns the number of its mesh in the chunk.
  [[nodiscard]] int add_to(Chunk& chunk) const;
};

/// Grows some variants of a flower rule, and hands each to `take`.
void grow_variants(const Job& job, FlowerRule species, std::size_t first, std::size_t count,
                   Arena& arena,
                   const std::function<void(std::size_t number, const Variant&)>& take);

}  // namespace wayside
