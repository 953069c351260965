#include "runtime/roads/grade_graph.hpp"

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
    : first_nodes_{0} {
  const auto grade = [&](const Road& road) {
    return design_share * std::max(least_grade, road.preset().max_grade);
  };
  for (const Road& road : roads) first_nodes_.push_back(first_nodes_.back() + road.stations.size());
  links_.reserve(size() + contacts.size());
  const auto link = [&](std::size_t a, std::size_t b, double limit, bool is_along_road) {
    links_.push_back(
        {static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b), limit, is_along_road});
  };
  for (std::size_t number = 0; number < roads.size(); ++number) {
    const Road& road = roads[number];
    for (std::size_t i = 1; i < road.stations.size(); ++i) {
      const Station& a = road.stations[i - 1];
      const Station& b = road.stations[i];
      const double limit = grade(road) * (b.distance - a.distance);
      link(node(number, i - 1), node(number, i),
           road.drawn().keeps() ? std::abs(b.height - a.height) : limit, true);
    }
    if (road.is_closed) link(node(number, 0), node(number, road.stations.size() - 1), 0, true);
  }
  for (const Contact& contact : contacts) {
    const Road& a = roads[contact.road];
    const Road& b = roads[contact.other_road];
    if (!contact.is_level || (a.drawn().keeps() && b.drawn().keeps())) continue;
    const double distance =
        (a.stations[contact.station].position - b.stations[contact.other_station].position).norm();
    link(node(contact.road, contact.station), node(contact.other_road, contact.other_station),
         std::min(grade(a), grade(b)) * distance, false);
  }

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

/// Dijkstra's algorithm, highest first. `on_raise(node, link)` says whether that node may rise.
template <class OnRaise>
void GradeGraph::spread(Queue& open, Heights& heights, double share,
                        const OnRaise& on_raise) const {
  while (!open.empty()) {
    const auto [height, from] = open.top();
    open.pop();
    if (height < heights[from]) continue;
    for (std::uint32_t i = first_links_[from]; i < first_links_[from + 1]; ++i) {
      const Link& link = links_[links_by_node_[i]];
      const std::uint32_t to = link.other(from);
      if (height - link.limit * share <= heights[to] + slack || !on_raise(to, links_by_node_[i]))
        continue;
      heights[to] = height - link.limit * share;
      open.emplace(heights[to], to);
    }
  }
}

void GradeGraph::raise(Heights& heights, double share,
                       std::vector<std::uint32_t>* raised_by) const {
  // Links lie in order along each road, so a sweep each way does most of the work with no queue.
  const auto pull = [&](std::uint32_t link, std::uint32_t from, std::uint32_t to) {
    const double least = heights[from] - links_[link].limit * share;
    if (least <= heights[to] + slack) return false;
    heights[to] = least;
    if (raised_by != nullptr) (*raised_by)[to] = link;
    return true;
  };
  const auto count = static_cast<std::uint32_t>(links_.size());
  constexpr int sweeps = 4;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    std::size_t raised = 0;
    for (std::uint32_t i = 0; i < count; ++i) raised += pull(i, links_[i].a, links_[i].b) ? 1 : 0;
    for (std::uint32_t i = count; i-- > 0;) raised += pull(i, links_[i].b, links_[i].a) ? 1 : 0;
    if (raised == 0) return;
    if (raised < count / 30) break;
  }
  Queue open;
  for (const Link& link : links_) {
    const std::uint32_t high = heights[link.a] > heights[link.b] ? link.a : link.b;
    if (heights[high] - link.limit * share > heights[link.other(high)] + slack)
      open.emplace(heights[high], high);
  }
  spread(open, heights, share, [&](std::uint32_t node, std::uint32_t link) {
    if (raised_by != nullptr) (*raised_by)[node] = link;
    return true;
  });
}

GradeGraph::Step GradeGraph::step_of(const Contact& contact, std::span<const Road> roads) const {
  const Road& lower = roads[contact.other_road];
  return {static_cast<std::uint32_t>(node(contact.other_road, contact.other_station)),
          static_cast<std::uint32_t>(node(contact.road, contact.station)),
          separation(roads[contact.road], lower) + lower.preset().max_grade * station_step};
}

/// Bellman and Ford's algorithm. Each raised station notes its cause, and a ring of causes is a
/// loop.
std::vector<GradeGraph::Loop> GradeGraph::stack(Heights& heights, std::span<const Step> steps,
                                                const Flags& is_fixed) const {
  std::vector<std::uint32_t> causes(size(), no_link);  // a link, or after those a step
  const auto step_at = [&](std::uint32_t node) { return causes[node] - links_.size(); };
  const auto cause_of = [&](std::uint32_t node) {
    return causes[node] < links_.size() ? links_[causes[node]].other(node)
                                        : steps[step_at(node)].below;
  };
  std::vector<std::size_t> walks(size());
  std::vector<Loop> loops;
  for (std::size_t walk = 0; loops.empty();) {
    Queue open;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto [below, above, rise] = steps[i];
      if (heights[below] + rise <= heights[above] + 1e-3) continue;
      open.emplace(heights[above] = heights[below] + rise, above);
      causes[above] = static_cast<std::uint32_t>(links_.size() + i);
    }
    if (open.empty()) break;
    spread(open, heights, 1, [&](std::uint32_t node, std::uint32_t link) {
      if (!is_fixed[node]) causes[node] = link;
      return !is_fixed[node];
    });

    const std::size_t earlier_walks = walk;
    for (const Step& step : steps) {
      std::uint32_t at = step.above;
      for (++walk; causes[at] != no_link && walks[at] <= earlier_walks; at = cause_of(at))
        walks[at] = walk;
      if (walks[at] != walk) continue;
      Loop& loop = loops.emplace_back();
      for (; loop.nodes.empty() || at != loop.nodes.front(); at = cause_of(at)) {
        loop.nodes.push_back(at);
        if (causes[at] >= links_.size()) loop.steps.push_back(step_at(at));
      }
    }
  }
  return loops;
}

void GradeGraph::ease(std::span<const Loop> loops) {
  std::vector<bool> is_eased(links_.size());
  for (const Loop& loop : loops) {
    for (const std::uint32_t node : loop.nodes) {
      for (std::uint32_t i = first_links_[node]; i < first_links_[node + 1]; ++i) {
        if (is_eased[links_by_node_[i]]) continue;
        is_eased[links_by_node_[i]] = true;
        links_[links_by_node_[i]].steepen();
      }
    }
  }
}

GradeGraph::Heights GradeGraph::envelope_over(Heights heights, double share) const {
  raise(heights, share, nullptr);
  return heights;
}

GradeGraph::Heights GradeGraph::envelope_under(Heights heights, double share) const {
  for (double& height : heights) height = -height;
  raise(heights, share, nullptr);
  for (double& height : heights) height = -height;
  return heights;
}

/// The links on every chain by which one station's lowest height forces another over its highest.
std::vector<std::uint32_t> GradeGraph::blocking_links(const Heights& lowest,
                                                      const Heights& highest) const {
  Heights forced = lowest;
  std::vector<std::uint32_t> raised_by(size(), no_link);
  raise(forced, 1, &raised_by);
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
                               const Heights& wished) {
  constexpr int gentle_rounds = 24;
  for (int round = 0; round < 4 * gentle_rounds; ++round) {
    const std::vector<std::uint32_t> blocking = blocking_links(lowest, highest);
    if (blocking.empty()) return;
    bool has_eased = false;
    for (const std::uint32_t number : blocking) {
      Link& link = links_[number];
      const double rise = std::abs(wished[link.a] - wished[link.b]);
      if (!link.is_along_road || rise <= link.limit) continue;
      link.limit = rise;
      has_eased = true;
    }
    if (has_eased && round < gentle_rounds) continue;
    for (const std::uint32_t number : blocking) links_[number].steepen();
  }
}

}  // namespace wayside
