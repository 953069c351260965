#include "runtime/streets/clean_up.hpp"

#include <tbb/parallel_for.h>

#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/streets/street_index.hpp"
#include "runtime/streets/trace.hpp"

namespace wayside {
namespace {

/// Whether one of the lines runs beside a point, within `reach` and nearly parallel to `heading`. A
/// point past a line's end does not count, so a street that continues the line is kept.
bool runs_along(const StreetIndex& lines, const Vec2& point, const Vec2& heading, double reach) {
  bool is_along = false;
  lines.each_in(box_around(point, reach), [&](std::size_t /*line*/, const Vec2& a, const Vec2& b) {
    const Vec2 way = (b - a).normalized();
    const Vec2 offset = offset_to_segment(point, a, b);
    is_along |= std::abs(way.dot(heading)) > 0.85 && offset.norm() < reach &&
                std::abs(offset.dot(way)) <= 0.3 * offset.norm() + 0.01;
  });
  return is_along;
}

/// Where an end would meet a street if it went straight on a little.
std::optional<Vec2> near_junction(const Vec2& end, const Vec2& heading, std::size_t number,
                                  const Tier& tier, double reach, const StreetIndex& lines,
                                  const Limits& limits) {
  const Polyline ahead = {end, end + heading * reach};
  const std::vector<Meeting> met = lines.meetings(ahead, number);
  if (met.empty() || met.front().place * reach < 0.1) return std::nullopt;
  const Vec2 junction = mix(ahead[0], ahead[1], met.front().place);
  const bool is_steep = std::abs(limits.height_at(junction) - limits.height_at(end)) >
                        tier.max_grade * (junction - end).norm() + 1;
  const auto is_allowed = [&](const Vec2& point) { return limits.allow(point, tier.half_width); };
  return !is_steep && std::ranges::all_of(in_steps({end, junction}), is_allowed)
             ? std::optional(junction)
             : std::nullopt;
}

void extend_ends(const TownDesign& design, std::vector<Street>& streets) {
  const double reach = 0.4 * design.tiers.back().spacing;
  std::vector<std::array<std::optional<Vec2>, 2>> ends(streets.size());
  const StreetIndex lines = index_of(streets, {&design.roads, &design.pinned});
  const StreetIndex removed = index_of({}, {&design.removed});
  tbb::parallel_for(std::size_t{0}, streets.size(), [&](std::size_t i) {
    const Polyline& line = streets[i].line;
    for (std::size_t end = 0; end < 2 && !streets[i].is_loop(); ++end) {
      const Vec2& last = end == 0 ? line.front() : line.back();
      const Vec2 heading = (last - line[end == 0 ? 1 : line.size() - 2]).normalized();
      const std::optional<Vec2> junction = near_junction(
          last, heading, i, design.tiers[streets[i].tier], reach, lines, design.limits);
      if (junction && ((*junction - last).norm() < 1.5 * street_step ||
                       !runs_along(removed, (last + *junction) / 2, heading, street_step)))
        ends[i][end] = junction;
    }
  });
  for (std::size_t i = 0; i < streets.size(); ++i) {
    Polyline& line = streets[i].line;
    if (const auto& start = ends[i][0]) line.insert(line.begin(), *start);
    if (const auto& finish = ends[i][1]) line.push_back(*finish);
  }
}

Polyline part_of(const Polyline& line, double from, double to) {
  const auto at = [&](double place) {
    const std::size_t i = std::min(static_cast<std::size_t>(place), line.size() - 2);
    return mix(line[i], line[i + 1], place - static_cast<double>(i));
  };
  Polyline part = {at(from)};
  for (auto i = static_cast<std::size_t>(from + 1.1); static_cast<double>(i) < to - 0.1; ++i)
    part.push_back(line[i]);
  part.push_back(at(to));
  return part;
}

enum class Link { none, in_largest_group, to_drawn_road };

std::vector<Link> find_links(const std::vector<Street>& streets,
                             const std::vector<std::vector<Meeting>>& meetings,
                             std::size_t drawn_count, std::size_t line_count) {
  DisjointSets groups = groups_of(meetings, line_count);
  const auto root = [&](std::size_t line) { return groups.group(line); };
  std::vector<std::size_t> sizes(line_count);
  for (std::size_t i = 0; i < streets.size(); ++i) sizes[root(i)] += streets[i].line.size();
  std::vector<Link> by_root(line_count, Link::none);
  by_root[static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin())] =
      Link::in_largest_group;
  for (std::size_t i = 0; i < drawn_count; ++i)
    by_root[root(streets.size() + i)] = Link::to_drawn_road;
  std::vector<Link> links;
  for (std::size_t i = 0; i < streets.size(); ++i) links.push_back(by_root[root(i)]);
  return links;
}

/// The nearest pair of a place and a point on a drawn road. A difference in height adds the length
/// of road that it takes to climb it.
std::optional<std::array<Vec2, 2>> shortest_link(const std::vector<Vec2>& places,
                                                 const TownDesign& design) {
  std::vector<Box2> boxes(places.begin(), places.end());
  const BoxTree tree(boxes);
  std::optional<std::array<Vec2, 2>> link;
  double least = infinity;
  for (const Polyline& road : design.roads) {
    for (const Vec2& on_road : in_steps(road)) {
      tree.least(on_road, least, [&](std::uint32_t i) {
        const double rise =
            std::abs(design.limits.height_at(places[i]) - design.limits.height_at(on_road));
        const double length = (places[i] - on_road).norm() + rise / design.tiers.front().max_grade;
        if (length < least) link = {places[i], on_road};
        return least = std::min(least, length);
      });
    }
  }
  return link;
}

}  // namespace

void apply_edits(const TownDesign& design, std::vector<Street>& streets) {
  if (design.pinned.empty() && design.removed.empty()) return;
  const StreetIndex pinned = index_of({}, {&design.pinned});
  const StreetIndex removed = index_of({}, {&design.removed});
  const double spacing = design.tiers.back().spacing;
  std::vector<Street> kept;
  for (const Street& street : streets) {
    const Polyline& line = street.line;
    bool is_open = false;
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec2 middle = (line[i - 1] + line[i]) / 2;
      const Vec2 heading = (line[i] - line[i - 1]).normalized();
      const bool was_open =
          std::exchange(is_open, !runs_along(pinned, middle, heading, spacing / 2) &&
                                     !runs_along(removed, middle, heading, spacing / 4));
      if (is_open && !was_open) kept.push_back({{line[i - 1]}, street.tier});
      if (is_open) kept.back().line.push_back(line[i]);
    }
  }
  streets = std::move(kept);
}

Town clean_up(const TownDesign& design, std::vector<Street> streets) {
  if (streets.empty()) return {};
  extend_ends(design, streets);
  const StreetIndex lines = index_of(streets, {&design.roads, &design.pinned});
  const std::vector<std::vector<Meeting>> meetings = lines.all_meetings(streets.size());
  const std::vector<Link> links = find_links(streets, meetings, design.roads.size(), lines.size());

  // A loose end stays only if it is long enough to be a street of its own.
  const double shortest_loose = 0.8 * design.tiers.back().spacing / street_step;
  std::vector<Street> kept;
  std::vector<Vec2> unlinked;
  for (std::size_t i = 0; i < streets.size(); ++i) {
    Street& street = streets[i];
    if (links[i] == Link::none) continue;
    if (!street.is_loop() && !meetings[i].empty()) {
      const auto last = static_cast<double>(street.line.size() - 1);
      const double from =
          meetings[i].front().place < shortest_loose ? meetings[i].front().place : 0;
      const double to =
          last - meetings[i].back().place < shortest_loose ? meetings[i].back().place : last;
      street.line = part_of(street.line, from, to);
    }
    if (street.line.size() == 2 && (street.line[1] - street.line[0]).norm() < 1) continue;
    if (links[i] == Link::in_largest_group)
      unlinked.insert(unlinked.end(), street.line.begin(), street.line.end());
    kept.push_back(street);
  }
  return {std::move(kept), shortest_link(unlinked, design)};
}

}  // namespace wayside
