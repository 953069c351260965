#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/geometry/vectors.hpp"
#include "runtime/schema/source.hpp"

namespace wayside {

/// A road as a road file or a `route` gives it.
struct DrawnRoad {
  std::string id;
  std::string preset;
  std::vector<Vec3> points;
  bool has_heights = false;
  std::optional<bool> keeps_heights;  ///< If not said, it keeps those that it has.
  bool is_bezier = false;
  std::optional<double> width;
  int layer = 0;
  bool is_removed = false;  ///< It is not built, and in a town's edits takes out a street.
  Location location;

  // The rest comes from a map, and not from a designer's hand.
  static constexpr int most_lanes = 16;
  bool is_surveyed = false;      ///< From a map: warnings are counted, not listed.
  bool joins_at_points = false;  ///< It meets another such road only at a point that both have.
  bool is_bridge = false;
  std::optional<int> lanes;
  std::optional<bool> is_one_way;

  [[nodiscard]] bool keeps() const { return keeps_heights.value_or(has_heights); }
  /// On the map, straight from each point to the next.
  [[nodiscard]] double length() const;
};

/// For a road that has none. It does not change when other roads come or go.
std::string id_by_place(const DrawnRoad& road);

/// Throws an `Error` that names the road, unless it can be built.
/// Returns its length, which the check has to measure anyway.
double check(const DrawnRoad& road);

}  // namespace wayside
