#include "runtime/roads/contacts.hpp"

#include <tbb/parallel_for.h>

namespace wayside {

namespace {

bool passes_over(const Contact& contact, std::span<const Road> roads) {
  const Road& road = roads[contact.road];
  const Road& other_road = roads[contact.other_road];
  const Station& own = road.stations[contact.station];
  const Station& other = other_road.stations[contact.other_station];
  const double rise = own.height - other.height;
  // Layers order roads that would otherwise meet; they do not put a hilltop road under a valley's.
  const bool is_settled =
      std::abs(rise) > 15 || (road.drawn().keeps() && other_road.drawn().keeps());
  return is_settled || own.level.layer == other.level.layer ? rise > 0
                                                            : own.level.layer > other.level.layer;
}

}  // namespace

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
            Contact& contact = by_road[number].back();
            contact.is_over = !contact.is_level && passes_over(contact, roads);
          }
        }
      });
  std::vector<Contact> contacts;
  for (const std::vector<Contact>& some : by_road)
    contacts.insert(contacts.end(), some.begin(), some.end());
  return contacts;
}

}  // namespace wayside
