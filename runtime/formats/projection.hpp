#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

// A coordinate system is named as PROJ names it, such as "EPSG:32611". Its points are in the order
// that GIS files use: east before north, and any other axes as the system lists them. Each function
// throws an `Error` about a system that it does not know.

/// Longitude and latitude in WGS 84: the only system that works without PROJ installed.
inline constexpr const char* degrees_crs = "EPSG:4326";

/// What a system's coordinates count, and which way they run.
struct Axes {
  std::optional<double> unit;         ///< In metres, unless the coordinates are angles.
  std::optional<double> height_unit;  ///< In metres, if it has heights. Negative for depths.
  double full_turn = 0;               ///< 360 for degrees, and 0 if the coordinates are lengths.
  Vec2 signs = Vec2::Ones();          ///< -1 for a coordinate that grows to the west or south.
  bool is_swapped = false;            ///< The first coordinate runs north or south, as in Krovak.
  bool is_local = false;              ///< A site's own grid, which is not tied to the Earth.
};

Axes axes_of(const std::string& crs);

/// The metres in a unit of length, by its EPSG code.
std::optional<double> length_of_unit(int code);

/// Where the map lies on the Earth: it is a coordinate system, moved, scaled and perhaps turned so
/// that x is east and y is north.
struct MapFrame {
  std::string crs;           ///< Empty if the terrain's file does not say.
  Vec2 zero = Vec2::Zero();  ///< The coordinates of the map's (0, 0).
  Vec2 unit = Vec2::Ones();  ///< Metres east or north for each unit of each coordinate.
  bool is_swapped = false;   ///< As in `Axes`.
  double full_turn = 0;      ///< As in `Axes`.
  double meridian = 0;       ///< Longitudes are taken within half a turn of this one.

  [[nodiscard]] Vec2 map_from(Vec2 point) const;
  [[nodiscard]] Vec2 coordinates_of(const Vec2& on_map) const;

  /// Moves the map, so that the south-west corner of these coordinates is at `origin`.
  void place(const Box2& bounds, const Vec2& origin);
};

/// The frame that is true to scale in the middle of the points' bounds, and has their south-west
/// corner at `origin`. They may lie on both sides of the antimeridian.
MapFrame frame_around(std::span<const Vec2> points, const std::string& crs, const Vec2& origin);

/// Points that the second system cannot hold become infinite.
void reproject(std::span<Vec2> points, const std::string& from, const std::string& to);

/// The metres in a unit of each coordinate near a point, negative for one that grows to the west or
/// south. If the projection's scale there is within 1% of its stated unit, that unit is given
/// exactly.
Vec2 unit_near(const Vec2& point, const std::string& crs);

/// The same longitude, within half a turn of a meridian. With no `full_turn` it stays as it is.
inline double longitude_near(double longitude, double meridian, double full_turn = 360) {
  if (full_turn == 0 || !std::isfinite(longitude)) return longitude;
  return longitude - full_turn * std::round((longitude - meridian) / full_turn);
}

inline bool could_be_degrees(const Box2& box) {
  return Box2(Vec2(-181, -91), Vec2(361, 91)).contains(box);
}

}  // namespace wayside
