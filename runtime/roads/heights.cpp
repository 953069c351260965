#include "runtime/roads/heights.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <map>
#include <set>
#include <utility>

#include "runtime/roads/grade_graph.hpp"
#include "runtime/roads/road_warnings.hpp"

namespace wayside {
namespace {

using Heights = GradeGraph::Heights;
using Roads = GradeGraph::Roads;

/// Smoothing takes a crest below its bound. Clamping would bring the sharp crest back, so what is
/// lacking is smoothed too, and added.
void ease_into_bounds(const Road& road, std::span<const double> low, std::span<const double> high,
                      std::span<double> heights) {
  constexpr int rounds = 8;
  constexpr double gain = 1.8;
  std::vector<double> lack(heights.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < lack.size(); ++i)
      lack[i] = std::min(std::max(heights[i], low[i]), high[i]) - heights[i];
    if (std::ranges::all_of(lack, [](double metres) { return std::abs(metres) < 1e-3; })) return;
    smooth_along(road, road.preset().smoothing / 2, lack);
    for (std::size_t i = 1; i + 1 < lack.size(); ++i) heights[i] += gain * lack[i];
  }
}

class Designer {
 public:
  Designer(std::span<const Road> roads, std::span<const Contact> contacts)
      : roads_(roads),
        graph_(roads, contacts),
        target_(graph_.size()),
        lowest_(graph_.size()),
        highest_(graph_.size()),
        is_held_(graph_.size()) {
    each_station(all_, [&](const Road& /*road*/, const Station& station, std::size_t node) {
      target_[node] = station.height;
    });
    smooth(target_, all_);
    each_station(all_, [&](const Road& road, const Station& station, std::size_t node) {
      const bool keeps = road.drawn().keeps();
      is_held_[node] = keeps || (graph_.is_dead_end(node) && station.height == station.ground);
      // An end may sink a little, but never hangs in the air. A map's may be a tunnel's mouth, or
      // on a spur.
      const bool is_near_ground = is_held_[node] && !road.drawn().is_surveyed;
      lowest_[node] =
          station.height -
          (keeps ? 0 : std::min(road.preset().max_cut, is_near_ground ? 3.0 : infinity));
      highest_[node] =
          station.height +
          (keeps ? 0
                 : std::min(road.preset().max_fill,
                            is_held_[node] && !road.corrects_terrain() ? 1.0 : infinity));
    });
    ramp_up_to_spans(contacts);
  }

  Heights solve() {
    // Level ground with nothing to pass needs no design.
    if (is_level()) return target_;
    graph_.make_feasible(lowest_, highest_, target_);
    std::map<double, Roads, std::greater<>> by_priority;
    for (const std::size_t road : all_) by_priority[roads_[road].preset().priority].push_back(road);
    Heights low = lowest_;
    Heights high = highest_;
    Heights heights = target_;
    const Roads* changed = &all_;
    for (const auto& entry : by_priority) {
      const Roads& now = entry.second;
      envelop(low, high, *std::exchange(changed, &now));
      limit(heights, low, high, now);
      smooth(heights, now, &low, &high);
      limit(heights, low, high, now);
      each_station(now, [&](const Road& /*road*/, const Station& /*station*/, std::size_t node) {
        low[node] = high[node] = heights[node];
      });
    }
    return heights;
  }

  /// Lifts the upper road of each overpass, or else sinks the lower, and aims for ramps there.
  void separate(std::span<const Contact> overpasses, const Heights& unlifted) {
    const Heights heights = stacked(overpasses, unlifted);
    for (std::size_t node = 0; node < graph_.size(); ++node) {
      if (heights[node] == unlifted[node]) continue;
      highest_[node] = std::max(highest_[node], heights[node]);
      target_[node] = std::max(target_[node], heights[node]);
    }
    Heights lifts(graph_.size(), -infinity);
    Heights dips(graph_.size(), infinity);
    for (const Contact& contact : overpasses) {
      const auto [below, above, gap] = graph_.constraint_of(contact);
      if (!roads_[contact.road].drawn().keeps()) {
        lowest_[above] = std::max(lowest_[above], heights[below] + gap);
        highest_[above] = std::max(highest_[above], lowest_[above]);
        highest_[below] = std::max(lowest_[below], std::min(highest_[below], heights[below]));
        is_held_[below] = true;
        level_off(lifts, contact.road, contact.station, heights[below] + gap, 1);
      } else if (!roads_[contact.other_road].drawn().keeps()) {
        highest_[below] = std::min(highest_[below], heights[above] - gap);
        lowest_[below] = std::min(lowest_[below], highest_[below]);
        level_off(dips, contact.other_road, contact.other_station, heights[above] - gap, -1);
      }
    }
    constexpr double ramp_share = 0.75;  // of the grade, which leaves room to round the ramp's ends
    lifts = graph_.envelope_over(std::move(lifts), all_, ramp_share);
    dips = graph_.envelope_under(std::move(dips), all_, ramp_share);
    for (std::size_t node = 0; node < graph_.size(); ++node) {
      if (is_held_[node]) continue;
      const double change =
          std::min(std::max(target_[node], lifts[node]), dips[node]) - target_[node];
      target_[node] += change;
      (change > 0 ? highest_ : lowest_)[node] += change;
    }
  }

 private:
  /// A map's road can join another high up on its bridge, out of reach of any embankment.
  void ramp_up_to_spans(std::span<const Contact> contacts) {
    Heights ramps;
    for (const Contact& contact : contacts) {
      const std::size_t own = graph_.node(contact.road, contact.station);
      if (!contact.is_level ||
          lowest_[own] <= highest_[graph_.node(contact.other_road, contact.other_station)])
        continue;
      const Station& station = own_station(contact, roads_);
      if (!roads_[contact.other_road].drawn().joins_at_points || station.height <= station.ground)
        continue;
      ramps.resize(graph_.size(), -infinity);
      ramps[own] = target_[own];
    }
    if (ramps.empty()) return;
    ramps = graph_.envelope_over(std::move(ramps), all_);
    each_station(all_, [&](const Road& road, const Station& /*station*/, std::size_t node) {
      if (road.drawn().keeps() || ramps[node] <= target_[node]) return;
      highest_[node] += ramps[node] - std::exchange(target_[node], ramps[node]);
    });
  }

  [[nodiscard]] bool is_level() const {
    for (std::size_t node = 0; node < graph_.size(); ++node) {
      if (target_[node] != 0 || lowest_[node] > 0 || highest_[node] < 0) return false;
    }
    return true;
  }

  /// The least heights at which every designed road clears those under it.
  Heights stacked(std::span<const Contact> overpasses, const Heights& unlifted) {
    std::vector<GradeGraph::ClearanceConstraint> constraints;
    for (const Contact& contact : overpasses) {
      if (!roads_[contact.road].drawn().keeps())
        constraints.push_back(graph_.constraint_of(contact));
    }
    // A map's road may end in the air, where the extract does.
    GradeGraph::Flags is_fixed = is_held_;
    each_station(all_, [&](const Road& road, const Station& /*station*/, std::size_t node) {
      if (road.drawn().joins_at_points && !road.drawn().keeps()) is_fixed[node] = false;
    });
    constexpr int most_rounds = 200;
    for (int round = 0;; ++round) {
      Heights heights = unlifted;
      const std::vector<GradeGraph::Loop> loops = graph_.stack(heights, constraints, is_fixed);
      if (loops.empty() || round == most_rounds) return heights;
      graph_.smoothstep(loops);
    }
  }

  void envelop(Heights& raised, Heights& lowered, const Roads& changed) const {
    tbb::parallel_invoke([&] { raised = graph_.envelope_over(std::move(raised), changed); },
                         [&] { lowered = graph_.envelope_under(std::move(lowered), changed); });
  }

  template <class Visit>
  void each_station(const Roads& chosen, const Visit& visit) {
    tbb::parallel_for(std::size_t{0}, chosen.size(), [&](std::size_t i) {
      const Road& road = roads_[chosen[i]];
      std::size_t node = graph_.node(chosen[i], 0);
      for (const Station& station : road.stations) visit(road, station, node++);
    });
  }

  void smooth(Heights& heights, const Roads& chosen, const Heights* low = nullptr,
              const Heights* high = nullptr) {
    tbb::parallel_for(std::size_t{0}, chosen.size(), [&](std::size_t i) {
      const Road& road = roads_[chosen[i]];
      if (road.drawn().keeps()) return;
      const auto own = [&](auto& all) {
        return std::span(all).subspan(graph_.node(chosen[i], 0), road.stations.size());
      };
      smooth_along(road, road.preset().smoothing, own(heights));
      if (low != nullptr) ease_into_bounds(road, own(*low), own(*high), own(heights));
    });
  }

  /// Halfway between all fill and all cut: no profile within the grade strays less from these.
  void limit(Heights& heights, const Heights& low, const Heights& high, const Roads& chosen) {
    Heights filled = low;
    Heights cut = high;
    each_station(chosen, [&](const Road& /*road*/, const Station& /*station*/, std::size_t node) {
      filled[node] = cut[node] = std::min(std::max(heights[node], low[node]), high[node]);
    });
    envelop(filled, cut, chosen);
    each_station(chosen, [&](const Road& road, const Station& /*station*/, std::size_t node) {
      if (!road.drawn().keeps()) heights[node] = (filled[node] + cut[node]) / 2;
    });
  }

  /// Holds a height a little way on both sides, so that smoothing rounds the ramp and not the deck.
  void level_off(Heights& targets, std::size_t number, std::size_t station, double height,
                 double sign) const {
    const Road& road = roads_[number];
    const double distance = road.stations[station].distance;
    const double reach = 1.5 * road.preset().smoothing;
    for (std::size_t i = road.segment_at(distance - reach);
         i <= road.segment_at(distance + reach) + 1; ++i) {
      double& target = targets[graph_.node(number, i)];
      target = sign * std::max(sign * target, sign * height);
    }
  }

  std::span<const Road> roads_;
  GradeGraph graph_;
  Roads all_ = graph_.all_roads();
  Heights target_;
  Heights lowest_;
  Heights highest_;
  GradeGraph::Flags is_held_;
};

std::string near(const Station& at) {
  return fmt::format("near ({:.0f}, {:.0f})", at.position.x(), at.position.y());
}

void warn_of_grade(const Road& road, const Station& steepest, RoadWarnings& road_warnings) {
  if (road.drawn().keeps() || std::abs(steepest.grade) <= road.preset().max_grade + 0.002) return;
  road_warnings.add(
      road.drawn(),
      fmt::format("cannot keep its max_grade of {:g}%, and reaches {:.0f}% {}",
                  road.preset().max_grade * 100, std::abs(steepest.grade) * 100, near(steepest)),
      "draw it a longer way, or allow more `max_cut`, `max_fill` or `max_grade`");
}

void warn_of_headroom(std::span<const Road> roads, std::span<const Contact> contacts,
                      Diagnostics& warnings) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> warned;
  RoadWarnings road_warnings(warnings, "leave too little");
  for (const Contact& contact : contacts) {
    if (!contact.is_over) continue;
    const Road& upper = roads[contact.road];
    const Road& lower = roads[contact.other_road];
    const Station& above = upper.stations[contact.station];
    const double lack =
        separation(upper, lower) - (above.height - lower.at(contact.other_distance).height);
    if (lack > 0.1 && contact.depth > least_road_gap &&
        warned.emplace(contact.road, contact.other_road).second) {
      road_warnings.add(upper.drawn(),
                        fmt::format("leaves {:.1f} m too little headroom over road \"{}\" {}", lack,
                                    lower.drawn().id, near(above)),
                        "move them further apart in height, or let one have designed heights");
    }
  }
}

}  // namespace

Design design_heights(std::span<const Road> roads, std::span<const Contact> contacts) {
  std::vector<Contact> overpasses;
  std::ranges::copy_if(contacts, std::back_inserter(overpasses), &Contact::is_over);
  Designer designer(roads, contacts);
  Design design{designer.solve(), {}};
  if (overpasses.empty()) return design;
  designer.separate(overpasses, design.unlifted);
  design.lifted = designer.solve();
  return design;
}

void set_heights(std::span<Road> roads, const Design& design, std::span<const Contact> contacts,
                 Diagnostics& warnings) {
  const Heights& heights = design.lifted.empty() ? design.unlifted : design.lifted;
  std::vector<std::size_t> firsts = {0};
  for (const Road& road : roads) firsts.push_back(firsts.back() + road.stations.size());
  std::vector<const Station*> steepest(roads.size());
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t i) {
    std::size_t node = firsts[i];
    const bool corrects = roads[i].corrects_terrain();
    for (Station& station : roads[i].stations) {
      const bool is_spanned =
          station.level.is_bridge || station.height > station.ground ||
          design.unlifted[node] > station.ground + roads[i].preset().max_fill + 0.01;
      if (corrects && !is_spanned) station.ground = std::max(station.ground, design.unlifted[node]);
      station.height = heights[node++];
    }
    measure_grades(roads[i]);
    steepest[i] = &*std::ranges::max_element(
        roads[i].stations, {}, [](const Station& station) { return std::abs(station.grade); });
  });
  RoadWarnings road_warnings(warnings, "are too steep");
  for (std::size_t i = 0; i < roads.size(); ++i)
    warn_of_grade(roads[i], *steepest[i], road_warnings);
  warn_of_headroom(roads, contacts, warnings);
}

}  // namespace wayside
