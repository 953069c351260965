#pragma once

#include "runtime/shapes/shape.hpp"

namespace wayside {

/// Gives the UVs of a loft's sides. On upright faces a texture's rows lie level, as courses of
/// stone do. On other faces they follow the loft.
struct Wrap {
  bool is_post;  ///< The loft runs straight up or down.
  float origin_height;
  float along = 0;  ///< Metres from its start, on the map.

  /// `round` is the distance round the section.
  [[nodiscard]] Float2 uv(const Float3& position, bool is_upright_face, float round) const {
    const float down = -position.y() - origin_height;
    return is_post ? Float2(round, down) : Float2(along, is_upright_face ? down : round);
  }
};

inline Wrap wrap_of(const Loft& loft, const Mesh& mesh) {
  return {loft.frames.front().x.z() == 0 && loft.frames.front().y.z() == 0,
          static_cast<float>(mesh.origin.z())};
}

/// The UV of a section's corner on one of the loft's ends.
inline Float2 cap_uv(const Frame& frame, const Vec2& corner) {
  return corner.cwiseProduct(Vec2(frame.x.norm(), -frame.y.norm())).cast<float>();
}

}  // namespace wayside
