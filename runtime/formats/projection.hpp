#pragma once

#include <span>
#include <string>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

// A coordinate system is named as PROJ names it, such as "EPSG:32611", and its points are always
// east first. Each function throws a `Problem` about one that it does not know.

/// Longitude and latitude, which alone need no PROJ.
inline constexpr const char* degrees_crs = "EPSG:4326";

/// Where the map lies on the Earth: it is a coordinate system, moved and scaled.
struct MapFrame {
  std::string crs;           ///< Empty if the terrain's file does not say.
  Vec2 zero = Vec2::Zero();  ///< The coordinates of the map's (0, 0).
  Vec2 unit = Vec2::Ones();  ///< Metres for each unit of the coordinates.

  [[nodiscard]] Vec2 map_from(const Vec2& point) const { return (point - zero).cwiseProduct(unit); }
};

/// Points that the second system cannot hold become infinite.
void reproject(std::span<Vec2> points, const std::string& from, const std::string& to);

/// The metres in a unit east and a unit north, near a point. A projection that is true to within 1%
/// there is taken at its word.
Vec2 unit_near(const Vec2& point, const std::string& crs);

inline bool could_be_degrees(const Box2& box) {
  return Box2(Vec2(-181, -91), Vec2(361, 91)).contains(box);
}

}  // namespace wayside
