#pragma once

#include "runtime/geometry/polygons/triangulate.hpp"
#include "runtime/roads/road.hpp"

namespace wayside {

/// The part of a road that lies in a junction.
struct Piece {
  std::uint32_t road;
  Interval interval;

  auto operator<=>(const Piece&) const = default;
};

/// Where a road leaves a junction.
struct Arm {
  std::uint32_t road;
  double distance;
  bool leads_on;  ///< The road goes on forwards from here; else it arrives here.
  /// The vertices across it are this and the next ones, anticlockwise round the junction.
  std::uint32_t first_vertex = 0;
  bool gives_way = false;
  double bank = 0;  ///< Of the junction's surface across it.

  /// Its road for some metres outside the junction, or as far as that goes.
  [[nodiscard]] Interval approach(const Road& own, double length) const {
    return leads_on ? Interval{distance, std::min(distance + length, own.end())}
                    : Interval{std::max(distance - length, own.start()), distance};
  }
};

/// The junction's edge from one arm to the next, or all round an island; paving on the left.
struct Kerb {
  std::vector<std::uint32_t> vertices;
  std::optional<std::pair<std::uint32_t, std::uint32_t>> arms;
};

/// Any paving that is not a plain ribbon: where roads meet, run too close, or turn too sharply.
struct Junction {
  /// How far up its arms, in metres, a road can have a bearing on it.
  static constexpr double arm_reach = 40;

  std::vector<Piece> pieces;
  std::vector<Arm> arms = {};
  std::vector<Kerb> kerbs = {};
  std::vector<Vec3> vertices = {};
  std::vector<Triangle> triangles = {};
  bool is_deck = false;
  bool is_cramped = false;  ///< Its gaps may be too narrow for its sidewalks.
  bool is_raised = false;
  int attempt = 0;  ///< The one that gives its outline.
  Vec3 centre = Vec3::Zero();
};

inline std::vector<std::array<Vec3, 3>> faces_of(const Junction& junction) {
  std::vector<std::array<Vec3, 3>> faces;
  for (const auto& [a, b, c] : junction.triangles)
    faces.push_back({junction.vertices[a], junction.vertices[b], junction.vertices[c]});
  return faces;
}

/// Which vertex of its road's section an arm's `nth` vertex is.
inline std::size_t section_index(const Arm& arm, const Preset& preset, std::size_t nth) {
  return arm.leads_on ? preset.section.size() - 1 - nth : nth;
}

}  // namespace wayside
