#pragma once

#include <span>

#include "runtime/roads/road_index.hpp"

namespace wayside {

/// Roads whose edges come nearer than this, in metres, are paved as one.
inline constexpr double least_road_gap = 1.5;

/// A station that another road comes close to.
struct Contact {
  std::uint32_t road;
  std::uint32_t station;
  std::uint32_t other_road;
  std::uint32_t other_station;  ///< The nearest one.
  double other_distance;        ///< Along the other road, of its nearest point.
  double depth;                 ///< How far apart they would have to move to be clear.
  bool is_level;                ///< Else one passes over the other.
  bool is_over = false;         ///< Its own road is that one.
};

inline const Station& own_station(const Contact& contact, std::span<const Road> roads) {
  return roads[contact.road].stations[contact.station];
}

/// In the order of roads and stations.
std::vector<Contact> find_contacts(std::span<const Road> roads, const RoadIndex& index);

}  // namespace wayside
