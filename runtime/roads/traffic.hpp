#pragma once

#include "runtime/geometry/mesh.hpp"
#include "runtime/geometry/sheet.hpp"
#include "runtime/roads/network_index.hpp"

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

/// The traffic near a bridge that has these bounds, but for that on its own `span`.
Traffic traffic_around(const Network& network, const NetworkIndex& index, const Box2& bounds,
                       const Stretch* span);

}  // namespace wayside
