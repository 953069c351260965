#pragma once

#include "runtime/geometry/mesh.hpp"
#include "runtime/geometry/sheet.hpp"
#include "runtime/roads/network.hpp"

namespace wayside {

/// The space that vehicles take over some paving. A bridge's rule sees only the roads under it, and
/// in an interchange they are also beside it and above.
class Traffic {
 public:
  explicit Traffic(std::vector<Sheet::Face> paving) : paving_(std::move(paving)) {}

  /// Takes out the triangles from `first_index` on that reach into that space; or, `as_one`, all
  /// those if any does.
  void clear(Mesh& mesh, std::size_t first_index, bool as_one) const;

 private:
  [[nodiscard]] bool holds(const Vec3& point) const;
  [[nodiscard]] bool may_hold(const Vec3& corner, const Vec3& opposite) const;
  [[nodiscard]] bool is_crossed(const Vec3& from, const Vec3& to) const;

  Sheet paving_;
};

/// Finds the traffic round a network's bridges. The network must outlive it.
class TrafficIndex {
 public:
  explicit TrafficIndex(const Network& network);

  /// But for that on the span itself.
  [[nodiscard]] Traffic around(const Stretch& span) const;
  [[nodiscard]] Traffic around(const Junction& junction) const;

 private:
  [[nodiscard]] Traffic near(const Box2& bounds, const Stretch* left_out) const;
  const Network& network_;
  BoxTree tree_;  ///< The stretches, then the junctions.
};

}  // namespace wayside
