#pragma once

#include <span>

#include "runtime/geometry/box_tree.hpp"
#include "runtime/roads/road.hpp"

namespace wayside {

/// The point of a road that is nearest to some station.
struct Neighbour {
  std::uint32_t road;
  std::uint32_t segment;
  Station station;
  double distance;  ///< Between the centre lines.
};

/// Whether two roads that overlap on the map meet there, or one passes over the other.
bool at_one_level(const Road& a, const Station& on_a, const Road& b, const Station& on_b);

/// Finds roads by place. The roads must not change while it is in use.
class RoadIndex {
 public:
  explicit RoadIndex(std::span<const Road> roads);

  /// The most that `gap` may be, in metres.
  static constexpr double widest_gap = 3;

  /// Each pass of a road whose sidewalk comes within `gap` of this one's at station `number`, at
  /// any level. The road itself counts where it has turned back.
  void find_neighbours(std::uint32_t road, std::size_t number, double gap,
                       std::vector<Neighbour>& found) const;

 private:
  /// A few segments in a row.
  struct Run {
    std::uint32_t road;
    std::uint32_t first;
    std::uint32_t end;
    Vec3 from = {};  ///< Its first station's position, and as z its distance.
    Vec3 to = {};
    Box2 box = {};
    std::vector<std::uint32_t> company = {};  ///< The runs that its stations may be near.
  };

  static bool may_meet(const Run& a, const Run& b);

  std::span<const Road> roads_;
  std::vector<Run> runs_;
  std::vector<std::size_t> first_runs_;  ///< Of each road.
};

}  // namespace wayside
