#include "runtime/roads/stretches.hpp"

#include <utility>

#include <tbb/parallel_for.h>

namespace wayside {
namespace {

constexpr double shortest_ground = 14;  // metres between two bridges
constexpr double shortest_part = 4;

/// For each station, whether it is over another road, and whether it needs a bridge at all.
struct Need {
  bool is_over_road = false;
  bool is_deck = false;
};

std::vector<std::vector<Need>> find_needs(std::span<const Road> roads,
                                          std::span<const Contact> contacts) {
  std::vector<std::vector<Need>> needs(roads.size());
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t number) {
    const Road& road = roads[number];
    std::vector<Need>& need = needs[number];
    need.resize(road.stations.size());
    for (std::size_t i = 0; i < need.size(); ++i) {
      need[i].is_deck =
          road.stations[i].level.is_bridge ||
          road.stations[i].height - road.stations[i].ground > road.preset().bridge_above + 1e-3;
    }
  });
  for (const Contact& contact : contacts) {
    if (!contact.is_over) continue;
    const Road& road = roads[contact.road];
    needs[contact.road][contact.station].is_over_road = true;
    // The deck also crosses the lower road's verge and the bank of its cutting.
    const double reach =
        station_step + road.preset().headroom / roads[contact.other_road].preset().cut_slope;
    const double distance = road.stations[contact.station].distance;
    for (std::size_t i = road.segment_at(distance - reach);
         i <= road.segment_at(distance + reach) + 1; ++i)
      needs[contact.road][i].is_deck = true;
  }
  return needs;
}

bool is_in_air(const Junction& junction, std::span<const Road> roads,
               const std::vector<std::vector<Need>>& needs) {
  int balance = 0;
  for (const auto& [number, interval] : junction.pieces) {
    const Road& road = roads[number];
    for (std::size_t i = road.segment_at(interval.from); i <= road.segment_at(interval.to) + 1;
         ++i) {
      const Station& station = road.stations[i];
      if (needs[number][i].is_over_road ||
          station.height - station.ground > 2 * road.preset().bridge_above)
        return true;
      balance += needs[number][i].is_deck ? 1 : -1;
    }
  }
  return balance > 0;
}

/// A bridge goes on until the ground is near, so that its ends rest on low banks.
std::vector<Interval> find_decks(const Road& road, const std::vector<Need>& need) {
  const auto is_high = [&](std::size_t i) {
    return road.stations[i].height - road.stations[i].ground > 0.7 * road.preset().bridge_above;
  };
  std::vector<Interval> decks;
  for (std::size_t i = 0; i < need.size(); ++i) {
    if (!need[i].is_deck) continue;
    std::size_t first = i;
    while (first > 0 && (first == i || is_high(first))) --first;
    while (i + 1 < need.size() && (need[i].is_deck || is_high(i))) ++i;
    if (decks.empty() || road.stations[first].distance - decks.back().to > shortest_ground)
      decks.push_back({road.stations[first].distance, 0});
    decks.back().to = road.stations[i].distance;
  }
  return decks;
}

void split_run(Stretch whole, std::span<const Interval> decks, std::vector<Stretch>& stretches) {
  const Interval run = whole.run;
  double done = run.from;
  const auto add = [&](double to, bool is_deck) {
    whole.interval = {std::exchange(done, to), to};
    whole.is_deck = is_deck;
    if (whole.interval.length() > 0) stretches.push_back(whole);
  };
  for (auto deck = std::ranges::upper_bound(decks, run.from, {}, &Interval::to);
       deck != decks.end() && deck->from < run.to; ++deck) {
    const double from = deck->from < run.from + shortest_part ? run.from : deck->from;
    const double to = deck->to > run.to - shortest_part ? run.to : deck->to;
    if (to - from < std::min(shortest_part, run.length())) continue;
    add(from, false);
    add(to, true);
  }
  add(run.to, false);
}

}  // namespace

std::vector<Stretch> find_stretches(std::span<const Road> roads, std::span<Junction> junctions,
                                    std::span<const Contact> contacts) {
  const std::vector<std::vector<Need>> needs = find_needs(roads, contacts);
  std::vector<std::vector<ArmId>> arms(roads.size());
  std::vector<bool> starts_in_junction(roads.size());
  for (std::uint32_t number = 0; number < junctions.size(); ++number) {
    Junction& junction = junctions[number];
    junction.is_deck = is_in_air(junction, roads, needs);
    for (std::uint32_t arm = 0; arm < junction.arms.size(); ++arm)
      arms[junction.arms[arm].road].push_back({number, arm});
    for (const Piece& piece : junction.pieces) {
      if (piece.interval.from == roads[piece.road].start()) starts_in_junction[piece.road] = true;
    }
  }

  std::vector<Stretch> stretches;
  const auto arm_of = [&](const ArmId& id) -> const Arm& {
    return junctions[id.junction].arms[id.arm];
  };
  for (std::uint32_t road = 0; road < roads.size(); ++road) {
    std::ranges::sort(arms[road], {}, [&](const ArmId& id) { return arm_of(id).distance; });
    const std::vector<Interval> decks = find_decks(roads[road], needs[road]);
    Stretch open{.road = road, .interval = {}, .run = {.from = roads[road].start()}};
    bool is_open = !starts_in_junction[road];
    for (const ArmId& id : arms[road]) {
      is_open = arm_of(id).leads_on;
      (is_open ? open.run.from : open.run.to) = arm_of(id).distance;
      open.arms[is_open ? 0 : 1] = id;
      if (!is_open) split_run(open, decks, stretches);
    }
    open.run.to = roads[road].end();
    open.arms[1].reset();
    if (is_open) split_run(open, decks, stretches);
  }
  for (Stretch& stretch : stretches) {
    const Road& road = roads[stretch.road];
    for (std::size_t i = road.segment_at(stretch.interval.from);
         stretch.is_deck && i <= road.segment_at(stretch.interval.to); ++i) {
      stretch.is_over_road |= needs[stretch.road][i].is_over_road;
    }
  }
  return stretches;
}

}  // namespace wayside
