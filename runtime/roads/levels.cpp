#include "runtime/roads/levels.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "runtime/roads/breaks.hpp"
#include "runtime/roads/encounters.hpp"
#include "runtime/roads/find_junctions.hpp"
#include "runtime/roads/grade_graph.hpp"
#include "runtime/roads/road_warnings.hpp"

namespace wayside {
namespace {

using Encounters = std::vector<const Encounter*>;

/// Where a cycle of ramps is closed by two roads that only graze, puts the higher over the other.
/// Each pair is tried once each way up. False if there are no such pairs.
bool part_grazing(std::span<const GradeGraph::Loop> loops, const GradeGraph& graph,
                  std::span<Encounter> encounters) {
  std::set<std::pair<std::size_t, std::size_t>> falls;  // from a station to the next lower one
  for (const GradeGraph::Loop& loop : loops) {
    for (std::size_t i = 0; i < loop.nodes.size(); ++i)
      falls.emplace(loop.nodes[(i + 1) % loop.nodes.size()], loop.nodes[i]);
  }
  bool has_parted = false;
  for (Encounter& encounter : encounters) {
    if (!encounter.is_side_by_side || !encounter.is_level()) continue;
    for (const Contact* contact : encounter.contacts) {
      const std::size_t own = graph.node(contact->road, contact->station);
      const std::size_t other = graph.node(contact->other_road, contact->other_station);

      if (!falls.contains({own, other}) && !falls.contains({other, own})) continue;
      has_parted |= encounter.try_stacking(*contact, falls.contains({own, other}));
      break;
    }
  }
  return has_parted;
}

/// Cycles of overpasses that ramps cannot reach, and the overpass that each of their constraints is
/// part of.
struct Cycles {
  Encounters owners;
  std::vector<GradeGraph::Loop> loops;
};

Cycles find_cycles(GradeGraph& graph, const Encounters& overpasses) {
  graph.update_contacts();
  Cycles cycles;
  std::vector<GradeGraph::ClearanceConstraint> constraints;
  for (const Encounter* encounter : overpasses) {
    for (const Contact* contact : encounter->contacts) {
      if (!contact->is_over) continue;
      constraints.push_back(graph.constraint_of(*contact));
      cycles.owners.push_back(encounter);
    }
  }
  GradeGraph::Heights heights(graph.size());
  cycles.loops = graph.stack(heights, constraints, GradeGraph::Flags(graph.size()));
  return cycles;
}

/// Roads that only run side by side are not steepened to put one over the other: they meet.
void join_close_neighbours(std::span<const Road> roads, std::span<const Contact> contacts,
                           std::span<const Encounter> encounters) {
  std::optional<GradeGraph> graph;
  for (;;) {
    Encounters beside;
    for (const Encounter& encounter : encounters) {
      if (!encounter.is_level() && encounter.crossing == nullptr) beside.push_back(&encounter);
    }
    if (beside.empty()) return;
    if (!graph) graph.emplace(roads, contacts);
    const auto [owners, loops] = find_cycles(*graph, beside);
    if (loops.empty()) return;
    for (const GradeGraph::Loop& loop : loops) owners[loop.constraints.front()]->flatten();
  }
}

/// A junction is one surface, so it cannot pass over itself.
Encounters find_within_junctions(std::span<const Road> roads, std::span<const Contact> contacts,
                                 Encounters overpasses) {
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
  std::erase_if(overpasses, [&](const Encounter* encounter) {
    return std::ranges::none_of(encounter->contacts, is_within);
  });
  return overpasses;
}

std::string no_room(const Contact& crossing, std::uint32_t passed, std::span<const Road> roads) {
  const Vec2& place = own_station(crossing, roads).position;
  return fmt::format(R"(has no room to pass road "{}" near ({:.0f}, {:.0f}))",
                     roads[passed].drawn().id, place.x(), place.y());
}

constexpr const char* room_hint = "narrower presets leave more room";

/// Flattens what cannot be an overpass, until all that are left can or some road must be broken.
class GradeSeparation {
 public:
  GradeSeparation(std::span<const Road> roads, std::span<Contact> contacts, bool may_break,
                  RoadWarnings& broken)
      : roads_(roads),
        contacts_(contacts),
        may_break_(may_break),
        broken_(broken),
        encounters_(find_encounters(roads, contacts)) {}

  /// Gives the gaps that it needs first; none once it is done.
  std::vector<Piece> run() {
    join_close_neighbours(roads_, contacts_, encounters_);
    while (mend()) {
    }
    return gaps_;
  }

  void warn_of_joins(Diagnostics& warnings) const {
    RoadWarnings road_warnings(warnings, "meet one that they should pass");
    for (const Contact* crossing : joined_)
      road_warnings.add(roads_[crossing->road].drawn(),
                        no_room(*crossing, crossing->other_road, roads_) + ", and meets it",
                        room_hint);
  }

 private:
  /// False if all is well.
  bool mend() {
    Encounters overpasses;
    for (const Encounter& encounter : encounters_) {
      if (!encounter.is_level() && !put_off_.contains(&encounter)) overpasses.push_back(&encounter);
    }
    if (overpasses.empty()) return false;
    if (mend_ramps(overpasses)) return true;
    if (!gaps_.empty()) return false;
    const Encounters within = find_within_junctions(roads_, contacts_, overpasses);
    for (const Encounter* encounter : within) give_up(*encounter);
    return !within.empty();
  }

  /// Opens each cycle of overpasses that no ramps could reach. False if there are none.
  bool mend_ramps(const Encounters& overpasses) {
    if (!graph_) graph_.emplace(roads_, contacts_, GradeGraph::steepest_ramp);
    const Cycles cycles = find_cycles(*graph_, overpasses);
    std::vector<GradeGraph::Loop> crossed;
    for (const GradeGraph::Loop& loop : cycles.loops) {
      // Roads that only run side by side lose least by meeting.
      const auto beside = std::ranges::find(loop.constraints, nullptr, [&](std::size_t constraint) {
        return cycles.owners[constraint]->crossing;
      });
      if (beside != loop.constraints.end()) {
        cycles.owners[*beside]->flatten();
      } else {
        crossed.push_back(loop);
      }
    }
    if (part_grazing(crossed, *graph_, encounters_)) return true;
    for (const GradeGraph::Loop& loop : crossed) give_up(*cycles.owners[loop.constraints.front()]);
    return !cycles.loops.empty();
  }

  [[nodiscard]] bool is_near_gap(const Vec2& place) const {
    constexpr double near = 60;  // metres
    return std::ranges::any_of(gaps_, [&](const Piece& gap) {
      return (roads_[gap.road].at(gap.interval.middle()).position - place).norm() < near;
    });
  }

  void give_up(const Encounter& encounter) {
    if (put_off_.contains(&encounter)) return;
    if (encounter.crossing != nullptr && !encounter.is_level()) {
      const auto [lesser, greater] = pieces_at(*encounter.crossing, roads_);
      const bool has_junction = has_shared_point(lesser, roads_, contacts_);
      // Roads that cross on the paving of their own junction or hairpin lose nothing by meeting.
      const bool is_one_paving =
          (has_junction && has_shared_point(greater, roads_, contacts_)) ||
          (lesser.road == greater.road && std::max(lesser.interval.from, greater.interval.from) <
                                              std::min(lesser.interval.to, greater.interval.to));
      if (is_one_paving) return encounter.flatten();
      if (may_break_ && !has_junction) {
        put_off_.insert(&encounter);
        // One gap at a time in each place, since it may be all that is needed.
        if (is_near_gap(own_station(*encounter.crossing, roads_).position)) return;
        gaps_.push_back(lesser);
        broken_.add(
            roads_[lesser.road].drawn(),
            no_room(*encounter.crossing, greater.road, roads_) + ", and is broken off there",
            room_hint);
        return;
      }
      joined_.push_back(encounter.crossing);
    }
    encounter.flatten();
  }

  std::span<const Road> roads_;
  std::span<Contact> contacts_;
  bool may_break_;
  RoadWarnings& broken_;
  std::vector<Encounter> encounters_;
  std::optional<GradeGraph> graph_;
  std::vector<Piece> gaps_;
  std::set<const Encounter*> put_off_;  ///< Until the gaps are made.
  std::vector<const Contact*> joined_;
};

}  // namespace

std::vector<Contact> settle_levels(std::vector<Road>& roads, RoadIndex& index,
                                   Diagnostics& warnings) {
  constexpr int most_rounds = 12;
  RoadWarnings broken(warnings, "are broken off");
  for (int round = 0;; ++round) {
    std::vector<Contact> contacts = find_contacts(roads, index);
    GradeSeparation separation(roads, contacts, round < most_rounds, broken);
    std::vector<Piece> gaps = separation.run();
    if (gaps.empty()) {
      separation.warn_of_joins(warnings);
      return contacts;
    }
    break_off(roads, std::move(gaps));
    index = RoadIndex(roads);
  }
}

}  // namespace wayside
