#pragma once

#include <optional>

#include "runtime/geometry/box_tree.hpp"
#include "scene.hpp"

namespace wayside::test {

/// Faces seen from above.
class Surface {
 public:
  explicit Surface(Faces faces);

  /// Where a vertical line through a point meets it, lowest first.
  [[nodiscard]] std::vector<double> heights_at(const Vec2& point) const;
  /// NaN where there is none.
  [[nodiscard]] double top(const Vec2& point) const;
  [[nodiscard]] bool passes_near(const Vec3& point, double within) const;
  [[nodiscard]] const Faces& faces() const { return faces_; }

 private:
  Faces faces_;
  BoxTree tree_;
};

struct Expectations {
  std::optional<std::size_t> pieces = 1;
  double max_slope = 0.3;
  std::vector<std::vector<Vec2>> centre_lines = {};  ///< Paved, but for 3 m at each end.
};

/// What a player would see wrong: one line for each kind of fault, with a place. Empty if all
/// holds.
std::string faults_in(const Scene& scene, const Expectations& expected = {});

/// Piers that stop short of what they carry, and pillars that do not join a rib to the deck.
std::string loose_parts_in(const Scene& scene);

inline constexpr std::array bridge_styles = {
    "Arch",  "Causeway",   "StoneViaduct", "SteelArch", "ThroughArch",
    "Truss", "Suspension", "CableStayed",  "Trestle",   "Overpass"};

}  // namespace wayside::test
