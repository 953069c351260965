#pragma once

#include <deque>
#include <span>
#include <string_view>

#include "runtime/geometry/material.hpp"
#include "runtime/geometry/mesh.hpp"

namespace wayside {

/// A mesh's role, the rule that made it, and its material. The strings must outlive the label.
struct Label {
  std::string_view role;
  std::string_view rule;
  const Material* material = nullptr;

  bool operator==(const Label&) const = default;
};

struct LabelledMesh {
  Label label;
  Mesh mesh;
};

/// Gathers a chunk's triangles into one mesh for each label, to keep its draw calls few. The memory
/// is reused from chunk to chunk.
class MeshSet {
 public:
  void reset(const Vec3& origin) {
    origin_ = origin;
    used_.clear();
  }

  Mesh& operator[](const Label& label) {
    // A full mesh is followed by another, so that most can have 16-bit indices.
    constexpr std::size_t full = 60'000;
    for (LabelledMesh* entry : used_) {
      if (entry->label.material == label.material && entry->mesh.positions.size() < full &&
          entry->label == label)
        return entry->mesh;
    }
    if (used_.size() == pool_.size()) pool_.emplace_back();
    LabelledMesh& entry = pool_[used_.size()];
    used_.push_back(&entry);
    entry.label = label;
    entry.mesh.reset(origin_);
    return entry.mesh;
  }

  /// In the order of first use.
  [[nodiscard]] std::span<LabelledMesh* const> meshes() const { return used_; }

 private:
  Vec3 origin_ = Vec3::Zero();
  std::deque<LabelledMesh> pool_;
  std::vector<LabelledMesh*> used_;
};

/// Where a shared mesh stands.
struct Placement {
  Vec3 position = Vec3::Zero();
  double turn = 0;  ///< Anticlockwise about the vertical, in radians.
  double scale = 1;
};

}  // namespace wayside
