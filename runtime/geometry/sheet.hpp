#pragma once

#include <array>
#include <optional>

#include "runtime/geometry/box_tree.hpp"

namespace wayside {

/// A surface of anticlockwise triangles, indexed by their place on the map.
class Sheet {
 public:
  using Face = std::array<Vec3, 3>;
  using Run = std::array<Vec3, 2>;

  explicit Sheet(std::vector<Face> faces);

  /// The surface's height at a point, if it is there and lies between `lowest` and `highest`.
  [[nodiscard]] std::optional<double> height_at(const Vec2& point, double lowest = -infinity,
                                                double highest = infinity) const;
  /// The parts of its triangles that lie under a convex, anticlockwise outline.
  [[nodiscard]] std::vector<std::vector<Vec3>> under(std::span<const Vec2> outline) const;
  /// Projects a segment down onto the surface, where it runs from `lowest` to `highest` above it.
  void find_runs_over(const Vec3& from, const Vec3& to, double lowest, double highest,
                      std::vector<Run>& runs) const;
  [[nodiscard]] bool is_empty() const { return faces_.empty(); }
  /// A quick test by bounds: if false, no triangle meets the box.
  [[nodiscard]] bool may_meet(const Eigen::AlignedBox3d& box) const;

 private:
  std::vector<Face> faces_;
  BoxTree tree_;
};

}  // namespace wayside
