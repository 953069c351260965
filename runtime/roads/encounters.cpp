#include "runtime/roads/encounters.hpp"

#include <tbb/parallel_for_each.h>

#include "runtime/geometry/disjoint_sets.hpp"

namespace wayside {
namespace {

std::vector<Encounter> group_contacts(std::span<const Road> roads, std::span<Contact> contacts) {
  DisjointSets groups(contacts.size());

  const auto is_mapped = [&](const Contact& contact) {
    return roads[contact.road].drawn().joins_at_points &&
           roads[contact.other_road].drawn().joins_at_points;
  };
  std::vector<std::span<const Contact>> by_road(roads.size());
  for (const Contact& contact : contacts) {
    std::span<const Contact>& own = by_road[contact.road];
    own = {own.empty() ? &contact : own.data(), own.size() + 1};
  }
  const auto join_near = [&](std::size_t own, std::uint32_t road, std::uint32_t station,
                             std::uint32_t other_road, double other_distance) {
    constexpr double same_pass = 20;  // metres
    const std::span<const Contact> along = by_road[road];
    for (auto next =
             std::ranges::lower_bound(along, std::max(station, 1U) - 1, {}, &Contact::station);
         next != along.end() && next->station <= station + 1; ++next) {
      if (next->other_road == other_road &&
          roads[other_road].separation(next->other_distance, other_distance) < same_pass)
        groups.join(own, static_cast<std::size_t>(&*next - contacts.data()));
    }
  };
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    const Contact& contact = contacts[i];
    if (!is_mapped(contact)) continue;
    const Road& road = roads[contact.road];
    const bool is_seam = road.is_closed && contact.station + 1 == road.stations.size();
    if (is_seam) join_near(i, contact.road, 0, contact.other_road, contact.other_distance);
    join_near(i, contact.road, contact.station, contact.other_road, contact.other_distance);
    join_near(i, contact.other_road, contact.other_station, contact.road,
              road.stations[contact.station].distance);
  }
  std::vector<Encounter> encounters;
  std::vector<std::size_t> numbers(contacts.size());
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    if (!is_mapped(contacts[i])) continue;
    std::size_t& number = numbers[groups.group(i)];
    if (number == 0) {
      encounters.emplace_back();
      number = encounters.size();
    }
    encounters[number - 1].contacts.push_back(&contacts[i]);
  }
  return encounters;
}

const Station& other_station(const Contact& contact, std::span<const Road> roads) {
  return roads[contact.other_road].stations[contact.other_station];
}

/// Whether the segment after a contact's station cuts the other road's centre line.
bool crosses(const Contact& contact, std::span<const Road> roads) {
  const std::vector<Station>& own = roads[contact.road].stations;
  const std::vector<Station>& other = roads[contact.other_road].stations;
  if (contact.station + 1 == own.size()) return false;
  const Vec2& a = own[contact.station].position;
  const Vec2& b = own[contact.station + 1].position;
  for (std::size_t i = std::max(contact.other_station, 2U) - 1;
       i < std::min<std::size_t>(contact.other_station + 3, other.size()); ++i) {
    const Vec2& c = other[i - 1].position;
    const Vec2& d = other[i].position;
    if ((cross(b - a, c - a) < 0) != (cross(b - a, d - a) < 0) &&
        (cross(d - c, a - c) < 0) != (cross(d - c, b - c) < 0))
      return true;
  }
  return false;
}

/// Where the map does not say which is on top, the lesser road climbs.
bool is_upper(const Contact& contact, std::span<const Road> roads) {
  const Station& own = own_station(contact, roads);
  const Station& other = other_station(contact, roads);
  const double rise = own.height - other.height;
  if (std::abs(rise) > (own.level.layer == other.level.layer ? 3 : 15)) return rise > 0;
  const auto rank = [&](const Station& station, std::uint32_t road) {
    return std::tuple(station.level.layer, station.level.is_bridge, -roads[road].preset().priority,
                      road, station.distance);
  };
  return rank(own, contact.road) > rank(other, contact.other_road);
}

void classify(Encounter& encounter, std::span<const Road> roads) {
  const auto any = [&](const auto& test) {
    return std::ranges::any_of(encounter.contacts,
                               [&](const Contact* contact) { return test(*contact, roads); });
  };
  const auto is_on_one_layer = [&](const Contact& contact, std::span<const Road> /*roads*/) {
    return contact.is_level &&
           own_station(contact, roads).level.layer == other_station(contact, roads).level.layer;
  };
  const auto shares_a_point = [&](const Contact& contact, std::span<const Road> /*roads*/) {
    return shared_point(contact, roads).has_value();
  };
  if (any(shares_a_point)) return encounter.flatten();
  const auto crossing = std::ranges::find_if(
      encounter.contacts, [&](const Contact* contact) { return crosses(*contact, roads); });
  if (crossing != encounter.contacts.end()) {
    encounter.crossing = *crossing;
  } else {
    encounter.is_side_by_side = true;
    if (any(is_on_one_layer)) return encounter.flatten();
  }
  const Contact& lead = encounter.crossing != nullptr
                            ? *encounter.crossing
                            : **std::ranges::max_element(encounter.contacts, {}, &Contact::depth);
  encounter.stack(lead, is_upper(lead, roads));
}

/// Each contact is seen from one of the two roads.
bool is_seen_alike(const Contact& a, const Contact& b) {
  const auto side = [](const Contact& contact) {
    return std::pair(contact.road, contact.station) <
           std::pair(contact.other_road, contact.other_station);
  };
  return side(a) == side(b);
}

}  // namespace

void Encounter::stack(const Contact& lead, bool is_lead_over) {
  for (Contact* contact : contacts) {
    contact->is_level = false;
    contact->is_over = is_seen_alike(*contact, lead) == is_lead_over;
  }
  has_tried[contacts.front()->is_over ? 1 : 0] = true;
}

bool Encounter::try_stacking(const Contact& lead, bool is_lead_over) {
  if (!is_side_by_side || has_tried[is_seen_alike(*contacts.front(), lead) == is_lead_over ? 1 : 0])
    return false;
  stack(lead, is_lead_over);
  return true;
}

std::optional<double> shared_point(const Contact& contact, std::span<const Road> roads) {
  constexpr double reach = 3 * station_step;
  const auto near = [&](std::uint32_t road, double distance) {
    const std::vector<MapPoint>& points = roads[road].map_points;
    return std::span(std::ranges::lower_bound(points, distance - reach, {}, &MapPoint::distance),
                     std::ranges::upper_bound(points, distance + reach, {}, &MapPoint::distance));
  };
  for (const MapPoint& own : near(contact.road, own_station(contact, roads).distance)) {
    for (const MapPoint& other : near(contact.other_road, contact.other_distance)) {
      if (&own != &other && (own.position - other.position).norm() < 0.06) return own.distance;
    }
  }
  return std::nullopt;
}

std::vector<Encounter> find_encounters(std::span<const Road> roads, std::span<Contact> contacts) {
  std::vector<Encounter> encounters = group_contacts(roads, contacts);
  tbb::parallel_for_each(encounters, [&](Encounter& encounter) { classify(encounter, roads); });
  return encounters;
}

}  // namespace wayside
