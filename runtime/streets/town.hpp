#pragma once

#include <optional>

#include "runtime/geometry/polygons/polygon.hpp"
#include "runtime/geometry/random.hpp"
#include "runtime/streets/field.hpp"

namespace wayside {

/// One rank of streets. Lengths are in metres.
struct Tier {
  double spacing;
  double half_width;
  double max_grade;
  double max_length;
};

/// Where streets may go.
struct Limits {
  Ring area;
  std::vector<Ring> avoided = {};
  std::optional<double> water_level = {};
  double max_slope = 0;
  const Heightfield* land = nullptr;

  [[nodiscard]] double height_at(const Vec2& point) const {
    return land != nullptr ? land->height_at(point) : 0;
  }
  /// Whether a point is `margin` away from all that is avoided, and from water.
  [[nodiscard]] bool is_clear(const Vec2& point, double margin) const;
  /// Whether a street that is `half_width` wide to each side may pass through a point.
  [[nodiscard]] bool allow(const Vec2& point, double half_width) const;
  [[nodiscard]] Box2 bounds() const;
};

struct TownDesign {
  Limits limits;
  std::vector<Tier> tiers = {};
  std::vector<Polyline> roads = {};    ///< Drawn by hand. The town grows from them.
  std::vector<Polyline> pinned = {};   ///< Edits: they push aside the streets along them.
  std::vector<Polyline> removed = {};  ///< Edits: no street runs along these.
  Key key = 0;
};

struct Street {
  Polyline line;  ///< A loop ends with its first point.
  std::size_t tier = 0;
  std::size_t seed = 0;  ///< The point that it was traced from.

  [[nodiscard]] bool is_loop() const { return line.size() > 3 && line.front() == line.back(); }
};

struct Town {
  std::vector<Street> streets;  ///< They all connect, to each other or to a drawn road.
  /// If most of them reach no drawn road: the nearest two points, on a street and on such a road.
  std::optional<std::array<Vec2, 2>> missing_link = {};
};

Town grow_town(const TownDesign& design, const StreetField& field);

}  // namespace wayside
