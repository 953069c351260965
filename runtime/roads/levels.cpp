#include "runtime/roads/levels.hpp"

#include <fmt/format.h>

#include <map>

#include "runtime/geometry/disjoint_sets.hpp"
#include "runtime/roads/complaints.hpp"
#include "runtime/roads/find_junctions.hpp"
#include "runtime/roads/grade_graph.hpp"

namespace wayside {
namespace {

/// All contacts of one encounter of two roads, which are all level or all not.
struct Encounter {
  std::vector<Contact*> contacts;
  const Contact* crossing = nullptr;  ///< Where the centre lines cross away from any shared point.

  [[nodiscard]] bool is_level() const { return contacts.front()->is_level; }
  void flatten() const {
    for (Contact* contact : contacts)
      std::tie(contact->is_level, contact->is_over) = std::pair(true, false);
  }
};

std::vector<Encounter> find_encounters(std::span<const Road> roads, std::span<Contact> contacts) {
  DisjointSets groups;
  for (std::size_t i = 0; i < contacts.size(); ++i) groups.add();
  const auto is_mapped = [&](const Contact& contact) {
    return roads[contact.road].drawn().joins_at_points &&
           roads[contact.other_road].drawn().joins_at_points;
  };
  const auto place = [](const Contact& contact) {
    return std::pair(contact.road, contact.station);
  };
  const auto join_near = [&](std::size_t own, std::uint32_t road, std::uint32_t station,
                             std::uint32_t other_road, double other_distance) {
    constexpr double same_pass = 20;  // metres
    for (auto next = std::ranges::lower_bound(contacts, std::pair(road, std::max(station, 1U) - 1),
                                              {}, place);
         next != contacts.end() && place(*next) <= std::pair(road, station + 1); ++next) {
      if (next->other_road == other_road &&
          roads[other_road].separation(next->other_distance, other_distance) < same_pass)
        groups.join(own, static_cast<std::size_t>(next - contacts.begin()));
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

const Station& own_station(const Contact& contact, std::span<const Road> roads) {
  return roads[contact.road].stations[contact.station];
}

const Station& other_station(const Contact& contact, std::span<const Road> roads) {
  return roads[contact.other_road].stations[contact.other_station];
}

bool shares_a_point(const Contact& contact, std::span<const Road> roads) {
  constexpr double reach = 3 * station_step;
  const auto near = [&](std::uint32_t road, double distance) {
    const std::vector<MapPoint>& points = roads[road].map_points;
    return std::span(std::ranges::lower_bound(points, distance - reach, {}, &MapPoint::distance),
                     std::ranges::upper_bound(points, distance + reach, {}, &MapPoint::distance));
  };
  for (const MapPoint& own : near(contact.road, own_station(contact, roads).distance)) {
    for (const MapPoint& other : near(contact.other_road, contact.other_distance)) {
      if (&own != &other && (own.position - other.position).norm() < 0.06) return true;
    }
  }
  return false;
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
  if (any(shares_a_point)) return encounter.flatten();
  const auto crossing = std::ranges::find_if(
      encounter.contacts, [&](const Contact* contact) { return crosses(*contact, roads); });
  if (crossing != encounter.contacts.end()) {
    encounter.crossing = *crossing;
  } else if (any(is_on_one_layer)) {
    return encounter.flatten();
  }
  const Contact& lead = encounter.crossing != nullptr
                            ? *encounter.crossing
                            : **std::ranges::max_element(encounter.contacts, {}, &Contact::depth);
  const bool lead_is_upper = is_upper(lead, roads);
  const auto side = [](const Contact& contact) {
    return std::pair(contact.road, contact.station) <
           std::pair(contact.other_road, contact.other_station);
  };
  for (Contact* contact : encounter.contacts) {
    contact->is_level = false;
    contact->is_over = (side(*contact) == side(lead)) == lead_is_upper;
  }
}

/// Flattens the overpasses that no ramp could reach. False if there are none.
bool flatten_tangles(std::span<const Road> roads, std::span<const Contact> contacts,
                     std::span<Encounter* const> overpasses) {
  GradeGraph graph(roads, contacts, GradeGraph::steepest_ramp);
  std::vector<GradeGraph::Step> steps;
  std::vector<const Encounter*> owners;
  for (const Encounter* encounter : overpasses) {
    for (const Contact* contact : encounter->contacts) {
      if (!contact->is_over) continue;
      steps.push_back(graph.step_of(*contact, roads));
      owners.push_back(encounter);
    }
  }
  GradeGraph::Heights heights(graph.size());
  const std::vector<GradeGraph::Loop> loops =
      graph.stack(heights, steps, GradeGraph::Flags(graph.size()));
  for (const GradeGraph::Loop& loop : loops) {
    // Roads that only run side by side lose least.
    owners[std::ranges::min(loop.steps, {}, [&](std::size_t step) {
      return owners[step]->crossing != nullptr;
    })]->flatten();
  }
  return !loops.empty();
}

/// A junction is one surface, so it cannot pass over itself. False if none does.
bool flatten_within_junctions(std::span<const Road> roads, std::span<const Contact> contacts,
                              std::span<Encounter* const> overpasses) {
  std::map<std::pair<std::uint32_t, double>, std::pair<double, std::size_t>> by_end;
  const std::vector<Junction> junctions = claim_junctions(roads, contacts);
  for (std::size_t i = 0; i < junctions.size(); ++i) {
    for (const auto& [road, interval] : junctions[i].pieces)
      by_end[{road, interval.to}] = {interval.from, i};
  }
  const auto junction_at = [&](std::uint32_t road, double distance) -> std::optional<std::size_t> {
    const auto found = by_end.lower_bound({road, distance});
    if (found == by_end.end() || found->first.first != road || found->second.first > distance)
      return std::nullopt;
    return found->second.second;
  };
  const auto is_within = [&](const Contact* contact) {
    const auto own = junction_at(contact->road, own_station(*contact, roads).distance);
    return own && own == junction_at(contact->other_road, contact->other_distance);
  };
  bool has_flattened = false;
  for (const Encounter* encounter : overpasses) {
    if (std::ranges::none_of(encounter->contacts, is_within)) continue;
    encounter->flatten();
    has_flattened = true;
  }
  return has_flattened;
}

}  // namespace

void settle_levels(std::span<const Road> roads, std::span<Contact> contacts,
                   Diagnostics& warnings) {
  std::vector<Encounter> encounters = find_encounters(roads, contacts);
  std::vector<Encounter*> overpasses;
  for (Encounter& encounter : encounters) {
    classify(encounter, roads);
    overpasses.push_back(&encounter);
  }
  do {
    std::erase_if(overpasses, [](const Encounter* encounter) { return encounter->is_level(); });
  } while (!overpasses.empty() && (flatten_tangles(roads, contacts, overpasses) ||
                                   flatten_within_junctions(roads, contacts, overpasses)));

  Complaints complaints(warnings, "meet one that they should pass");
  for (const Encounter& encounter : encounters) {
    if (encounter.crossing == nullptr || !encounter.is_level()) continue;
    const Contact& at = *encounter.crossing;
    const Vec2& place = own_station(at, roads).position;
    complaints.add(
        roads[at.road].drawn(),
        fmt::format(R"(has no room to pass road "{}" near ({:.0f}, {:.0f}), and meets it)",
                    roads[at.other_road].drawn().id, place.x(), place.y()),
        "narrower presets leave more room");
  }
}

}  // namespace wayside
