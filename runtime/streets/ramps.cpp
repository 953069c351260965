#include "runtime/streets/ramps.hpp"

#include <tbb/parallel_for.h>

#include <map>

#include "runtime/streets/street_index.hpp"
#include "runtime/streets/trace.hpp"

namespace wayside {
namespace {

struct Ramp {
  Polyline line;
  std::size_t from;
  std::size_t to;
};

/// Goes `up` (1) or down (-1), to one `side` of the fall line, until it meets a street.
std::optional<Ramp> climb(const Vec2& start, std::size_t from, double up, double side,
                          const TownDesign& design, const StreetIndex& index) {
  const Tier& tier = design.tiers.back();
  const Limits& limits = design.limits;
  Polyline line = {start};
  Vec2 before = Vec2::Zero();
  while (static_cast<double>(line.size()) * street_step < 7 * tier.spacing) {
    const Vec2 at = line.back();
    const auto rise = [&](const Vec2& way) {
      return (limits.height_at(at + way * street_step) - limits.height_at(at - way * street_step)) /
             (2 * street_step);
    };
    const Vec2 gradient(rise(Vec2::UnitX()), rise(Vec2::UnitY()));
    const double share = std::min(1.0, 0.75 * tier.max_grade / std::max(gradient.norm(), 1e-9));
    const Vec2 heading = gradient.normalized() * up * share +
                         right_of(gradient.normalized()) * side * std::sqrt(1 - square(share));
    line.emplace_back(at + heading * street_step);
    if (heading.isZero() || (line.size() > 2 && heading.dot(before) < 0.93) ||
        !limits.allow(line.back(), tier.half_width))
      return std::nullopt;
    before = heading;
    const std::vector<Meeting> met =
        index.meetings(std::span(line).last(2), line.size() == 2 ? from : index.size());
    if (met.empty()) continue;
    line.back() = mix(at, line.back(), std::max(met.front().place, 0.005));
    if (met.front().other == from || line.size() < 4) return std::nullopt;
    return Ramp{std::move(line), from, met.front().other};
  }
  return std::nullopt;
}

}  // namespace

void add_ramps(const TownDesign& design, std::vector<Street>& streets) {
  constexpr std::size_t stride = 5;
  const StreetIndex index = index_of(streets, {&design.roads, &design.pinned});
  DisjointSets groups = groups_of(index.all_meetings(streets.size()), index.size());
  std::vector<std::size_t> group_of(index.size());
  std::vector<std::size_t> sizes(index.size());
  for (std::size_t i = 0; i < index.size(); ++i) ++sizes[group_of[i] = groups.group(i)];
  const auto largest = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());

  std::vector<std::vector<Ramp>> by_street(streets.size());
  tbb::parallel_for(std::size_t{0}, streets.size(), [&](std::size_t number) {
    const Polyline& line = streets[number].line;
    for (std::size_t i = 1; group_of[number] != largest && i + 1 < line.size(); i += stride) {
      for (const auto& [up, side] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
        std::optional<Ramp> ramp = climb(line[i], number, up, side, design, index);
        if (ramp && group_of[ramp->to] != group_of[number])
          by_street[number].push_back(std::move(*ramp));
      }
    }
  });
  std::multimap<std::size_t, const Ramp*> by_length;
  for (const std::vector<Ramp>& ramps : by_street) {
    for (const Ramp& ramp : ramps) by_length.emplace(ramp.line.size(), &ramp);
  }
  for (const auto& [length, ramp] : by_length) {
    if (groups.group(ramp->from) == groups.group(ramp->to)) continue;
    groups.join(ramp->from, ramp->to);
    streets.push_back({ramp->line, design.tiers.size() - 1});
  }
}

}  // namespace wayside
