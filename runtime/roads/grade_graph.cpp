#include "runtime/roads/grade_graph.hpp"

#include <tbb/parallel_for.h>

#include <numeric>
#include <utility>

namespace wayside {
namespace {

constexpr double slack = 1e-6;         // metres
constexpr double design_share = 0.97;  // of a road's grade, which leaves room for rounding

}  // namespace

double separation(const Road& upper, const Road& lower) {
  const Preset& above = upper.preset();
  const Preset& below = lower.preset();
  return above.deck_depth - above.lowest_rise() + below.headroom +
         below.banking * below.half_width();
}

GradeGraph::GradeGraph(std::span<const Road> roads, std::span<const Contact> contacts,
                       double least_grade)
    : roads_(roads), contacts_(contacts), least_grade_(least_grade), first_nodes_{0} {
  for (const Road& road : roads) first_nodes_.push_back(first_nodes_.back() + road.stations.size());
  links_.resize(size() + contacts.size());
  const auto link = [](std::size_t a, std::size_t b, double limit) {
    return Link{static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b), limit};
  };
  tbb::parallel_for(std::size_t{0}, roads.size(), [&](std::size_t number) {
    const Road& road = roads[number];
    std::size_t at = node(number, 0);
    for (std::size_t i = 1; i < road.stations.size(); ++i, ++at) {
      const Station& a = road.stations[i - 1];
      const Station& b = road.stations[i];
      links_[at] = link(at, at + 1,
                        road.drawn().keeps() ? std::abs(b.height - a.height)
                                             : grade_of(road) * (b.distance - a.distance));
    }
    links_[at] = link(at, node(number, 0), road.is_closed ? 0 : infinity);
  });
  tbb::parallel_for(std::size_t{0}, contacts.size(), [&](std::size_t i) {
    const Contact& contact = contacts[i];
    links_[size() + i] = link(node(contact.road, contact.station),
                              node(contact.other_road, contact.other_station), limit_of(contact));
  });

  first_links_.resize(size() + 1);
  for (const Link& each : links_) {
    ++first_links_[each.a];
    ++first_links_[each.b];
  }
  std::partial_sum(first_links_.begin(), first_links_.end(), first_links_.begin());
  links_by_node_.resize(links_.size() * 2);
  for (std::uint32_t i = 0; i < links_.size(); ++i) {
    links_by_node_[--first_links_[links_[i].a]] = i;
    links_by_node_[--first_links_[links_[i].b]] = i;
  }
}

double GradeGraph::grade_of(const Road& road) const {
  return design_share * std::max(least_grade_, road.preset().max_grade);
}

double GradeGraph::limit_of(const Contact& contact) const {
  const Road& a = roads_[contact.road];
  const Road& b = roads_[contact.other_road];
  if (!contact.is_level || (a.drawn().keeps() && b.drawn().keeps())) return infinity;
  return std::min(grade_of(a), grade_of(b)) *
         (a.stations[contact.station].position - b.stations[contact.other_station].position).norm();
}

void GradeGraph::update_contacts() {
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    double& limit = links_[size() + i].limit;
    if (contacts_[i].is_level != (limit < infinity)) limit = limit_of(contacts_[i]);
  }
}

bool GradeGraph::is_dead_end(std::size_t node) const {
  return std::ranges::count_if(links_at(node), [&](std::uint32_t link) {
           return links_[link].limit < infinity;
         }) == 1;
}

GradeGraph::Roads GradeGraph::all_roads() const {
  Roads all(roads_.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Dijkstra's algorithm, highest first. `on_raise(node, link)` says whether that node may rise.
template <class OnRaise>
void GradeGraph::spread(Queue& open, Heights& heights, double share,
                        const OnRaise& on_raise) const {
  const auto pull = [&](std::uint32_t link, std::uint32_t from, std::uint32_t to) {
    const double least = heights[from] - links_[link].limit * share;
    if (least <= heights[to] + slack || !on_raise(to, link)) return false;
    heights[to] = least;
    return true;
  };
  while (!open.empty()) {
    const auto [height, start] = open.top();
    open.pop();
    if (height < heights[start]) continue;
    for (std::uint32_t link : links_at(start)) {
      // Between junctions there is only one way on, which needs no queue.
      for (std::uint32_t from = start, to = links_[link].other(from); pull(link, from, to);
           from = std::exchange(to, links_[link].other(to))) {
        const std::span<const std::uint32_t> next = links_at(to);
        if (next.size() > 2) {
          open.emplace(heights[to], to);
          break;
        }
        link = next[next[0] == link ? 1 : 0];
      }
    }
  }
}

void GradeGraph::raise(Heights& heights, const Roads& changed, double share,
                       std::vector<std::uint32_t>* raised_by) const {
  const auto note = [&](std::size_t node, std::size_t link) {
    if (raised_by != nullptr) (*raised_by)[node] = static_cast<std::uint32_t>(link);
    return true;
  };
  const auto least = [&](std::size_t link, std::size_t from) {
    return heights[from] - links_[link].limit * share;
  };
  const auto pull = [&](std::size_t link, std::size_t from, std::size_t to) {
    if (least(link, from) > heights[to] + slack && note(to, link)) heights[to] = least(link, from);
  };
  // A sweep each way along a road does most of the work with no queue.
  for (const std::size_t road : changed) {
    const std::size_t last = node(road + 1, 0) - 1;
    for (std::size_t at = node(road, 0); at < last; ++at) pull(at, at, at + 1);
    for (std::size_t at = last; at > node(road, 0); --at) pull(at - 1, at, at - 1);
  }
  Queue open;
  for (const std::size_t road : changed) {
    for (std::size_t at = node(road, 0); at < node(road + 1, 0); ++at) {
      const auto raises_other = [&](std::uint32_t link) {
        return least(link, at) > heights[links_[link].other(at)] + slack;
      };
      const bool is_swept =
          links_at(at).size() == 2 && at > node(road, 0) && at + 1 < node(road + 1, 0);
      if (!is_swept && std::ranges::any_of(links_at(at), raises_other))
        open.emplace(heights[at], at);
    }
  }
  spread(open, heights, share, note);
}

GradeGraph::ClearanceConstraint GradeGraph::constraint_of(const Contact& contact) const {
  const Road& lower = roads_[contact.other_road];
  return {static_cast<std::uint32_t>(node(contact.other_road, contact.other_station)),
          static_cast<std::uint32_t>(node(contact.road, contact.station)),
          separation(roads_[contact.road], lower) + lower.preset().max_grade * station_step};
}

/// Bellman and Ford's algorithm. Each raised station notes its cause, and a ring of causes is a
/// loop.
std::vector<GradeGraph::Loop> GradeGraph::stack(Heights& heights,
                                                std::span<const ClearanceConstraint> constraints,
                                                const Flags& is_fixed) const {
  std::vector<std::uint32_t> causes(size(), no_link);  // a link, or after those a constraint
  const auto constraint_at = [&](std::uint32_t node) { return causes[node] - links_.size(); };
  const auto cause_of = [&](std::uint32_t node) {
    return causes[node] < links_.size() ? links_[causes[node]].other(node)
                                        : constraints[constraint_at(node)].below;
  };
  std::vector<std::uint32_t> walks(size());
  std::vector<Loop> loops;
  for (std::uint32_t walk = 0; loops.empty();) {
    Queue open;
    for (std::size_t i = 0; i < constraints.size(); ++i) {
      const auto [below, above, rise] = constraints[i];
      if (heights[below] + rise <= heights[above] + 1e-3) continue;
      open.emplace(heights[above] = heights[below] + rise, above);
      causes[above] = static_cast<std::uint32_t>(links_.size() + i);
    }
    if (open.empty()) break;
    spread(open, heights, 1, [&](std::uint32_t node, std::uint32_t link) {
      if (!is_fixed[node]) causes[node] = link;
      return !is_fixed[node];
    });

    const std::uint32_t earlier_walks = walk;
    for (const ClearanceConstraint& constraint : constraints) {
      std::uint32_t at = constraint.above;
      for (++walk; causes[at] != no_link && walks[at] <= earlier_walks; at = cause_of(at))
        walks[at] = walk;
      if (walks[at] != walk) continue;
      Loop& loop = loops.emplace_back();
      for (; loop.nodes.empty() || at != loop.nodes.front(); at = cause_of(at)) {
        loop.nodes.push_back(at);
        if (causes[at] >= links_.size()) loop.constraints.push_back(constraint_at(at));
      }
    }
  }
  return loops;
}

void GradeGraph::smoothstep(std::span<const Loop> loops) {
  std::vector<bool> is_eased(links_.size());
  for (const Loop& loop : loops) {
    for (const std::uint32_t node : loop.nodes) {
      for (const std::uint32_t link : links_at(node)) {
        if (is_eased[link]) continue;
        is_eased[link] = true;
        links_[link].steepen();
      }
    }
  }
}

GradeGraph::Heights GradeGraph::envelope_over(Heights heights, const Roads& changed,
                                              double share) const {
  raise(heights, changed, share, nullptr);
  return heights;
}

GradeGraph::Heights GradeGraph::envelope_under(Heights heights, const Roads& changed,
                                               double share) const {
  for (double& height : heights) height = -height;
  raise(heights, changed, share, nullptr);
  for (double& height : heights) height = -height;
  return heights;
}

/// The links on every chain by which one station's lowest height forces another over its highest.
std::vector<std::uint32_t> GradeGraph::blocking_links(const Heights& lowest,
                                                      const Heights& highest) const {
  Heights forced = lowest;
  std::vector<std::uint32_t> raised_by(size(), no_link);
  raise(forced, all_roads(), 1, &raised_by);
  std::vector<std::uint32_t> blocking;
  for (std::size_t start = 0; start < size(); ++start) {
    if (forced[start] <= highest[start] + 1e-3) continue;
    for (std::size_t at = start; raised_by[at] != no_link; at = links_[blocking.back()].other(at)) {
      blocking.push_back(std::exchange(raised_by[at], no_link));
    }
  }
  return blocking;
}

void GradeGraph::make_feasible(const Heights& lowest, const Heights& highest,
                               const Heights& target) {
  constexpr int gentle_rounds = 24;
  for (int round = 0; round < 4 * gentle_rounds; ++round) {
    const std::vector<std::uint32_t> blocking = blocking_links(lowest, highest);
    if (blocking.empty()) return;
    bool has_eased = false;
    for (const std::uint32_t number : blocking) {
      Link& link = links_[number];
      const double rise = std::abs(target[link.a] - target[link.b]);
      if (number >= size() || rise <= link.limit) continue;
      link.limit = rise;
      has_eased = true;
    }
    if (has_eased && round < gentle_rounds) continue;
    for (const std::uint32_t number : blocking) links_[number].steepen();
  }
}

}  // namespace wayside
