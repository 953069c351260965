#include "runtime/roads/contacts.hpp"

#include <tbb/parallel_for.h>

namespace wayside {

std::vector<Contact> find_contacts(std::span<const Road> roads, const RoadIndex& index) {
  std::vector<std::vector<Contact>> by_road(roads.size());
  tbb::parallel_for(
      std::uint32_t{0}, static_cast<std::uint32_t>(roads.size()), [&](std::uint32_t number) {
        const Road& road = roads[number];
        std::vector<Neighbour> neighbours;
        for (std::uint32_t i = 0; i < road.stations.size(); ++i) {
          index.find_neighbours(number, i, least_road_gap, neighbours);
          for (const Neighbour& near : neighbours) {
            const Road& other = roads[near.road];
            const double reach = road.preset().outer_half_width() +
                                 other.preset().outer_half_width() + least_road_gap;
            const double middle = (other.stations[near.segment].distance +
                                   other.stations[near.segment + 1].distance) /
                                  2;
            by_road[number].push_back({number, i, near.road,
                                       near.segment + (near.station.distance > middle ? 1 : 0),
                                       near.station.distance, reach - near.distance,
                                       at_one_level(road, road.stations[i], other, near.station)});
          }
        }
      });
  std::vector<Contact> contacts;
  for (const std::vector<Contact>& some : by_road)
    contacts.insert(contacts.end(), some.begin(), some.end());
  return contacts;
}

}  // namespace wayside
