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
  [[nodiscard]] bool may_hold(const Vec3& corner, const Vec3& opposite) const;

  Sheet paving_;
};

/// Where traffic matters to a bridge whose paving has these bounds.
Box2 traffic_area(const Box2& bounds);

/// The traffic on all of a network that lies in an area.
Traffic traffic_on(const Network& network, const Box2& area);

}  // namespace wayside
