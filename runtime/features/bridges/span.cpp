#include "runtime/features/bridges/span.hpp"

#include "runtime/shapes/deck_profile.hpp"
#include "runtime/shapes/solid.hpp"

namespace wayside {
namespace {

const DeckProfile* profile_of(const Road& road, const Interval& span, double start, Arena& arena) {
  constexpr double beyond = 3 * station_step;  // an abutment reaches under the road on the ground
  std::vector<DeckProfile::Knot> knots;
  for (const Station& station : road.between(
           {std::max(road.start(), span.from - beyond), std::min(road.end(), span.to + beyond)}))
    knots.push_back({station.distance - start, station.point(0, 0), station.heading});
  return arena.make(DeckProfile(arena.copy<DeckProfile::Knot>(knots)));
}

/// The longest run over which the heading hardly changes, as fractions of the whole.
Interval straight_middle(std::span<const Station> stations) {
  constexpr double greatest_turn = 2 * degree;
  constexpr double shortest_end = 10;
  Interval longest;
  double turn = 0;
  const auto turn_at = [&](std::size_t i) {
    return std::abs(stations[i].turned - stations[i - 1].turned);
  };
  for (std::size_t first = 0, last = 1; last < stations.size(); ++last) {
    for (turn += turn_at(last); turn > greatest_turn && first + 1 < last;) turn -= turn_at(++first);
    if (stations[last].distance - stations[first].distance > longest.length())
      longest = {stations[first].distance, stations[last].distance};
  }
  const Interval whole{stations.front().distance, stations.back().distance};
  return {
      longest.from - whole.from < shortest_end ? 0 : (longest.from - whole.from) / whole.length(),
      whole.to - longest.to < shortest_end ? 1 : (longest.to - whole.from) / whole.length()};
}

}  // namespace

Path deck_path(const Road& road, const Interval& interval, const Carrier& carrier, Arena& arena) {
  return path_along(road, interval, carrier.start, arena,
                    profile_of(road, interval, carrier.start, arena));
}

Kernel kernel_for(const Span& span, const Carrier& carrier, const Ground& ground, Canvas& canvas) {
  const Road& road = span.road;
  const Path& path = span.path;
  Arena& arena = canvas.arena();
  const std::vector<Station> stations = road.between(span.interval);
  double clearance = 0;
  double turn = 0;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    clearance = std::max(clearance, stations[i].height - stations[i].ground);
    if (i > 0) turn += std::abs(stations[i].turned - stations[i - 1].turned);
  }
  const Interval straight = straight_middle(stations);
  const auto slice = [&](double from, double to) {
    return path.slice(from * path.length(), to * path.length(), arena);
  };
  std::vector<Path> ends;
  if (straight.from > 0) ends.push_back(slice(0, straight.from));
  if (straight.to < 1) ends.push_back(slice(straight.to, 1));

  Kernel kernel = kernel_at(road, span.interval, ground, canvas);
  kernel.bind(Input::span_path, path);
  kernel.bind(Input::span_length, path.length());
  kernel.bind(Input::span_width, 2 * road.preset().outer_half_width());
  kernel.bind(Input::span_road, carrier.road);
  kernel.bind(Input::span_clearance, clearance);
  kernel.bind(Input::span_turn, turn);
  kernel.bind(Input::span_straight, slice(straight.from, straight.to));
  kernel.bind(Input::span_ends, make_list(arena, static_cast<double>(ends.size()),
                                          [&](std::size_t i) { return ends[i]; }));
  kernel.bind(Input::span_edges, span.edges);
  kernel.bind(Input::span_over_road, span.is_over_road);
  std::vector<Solid> paving;
  for (const LabelledMesh* made : span.paving)
    paving.push_back(
        solid_of(made->mesh, {made->label.role, nullptr, made->label.material, made->label.rule}));
  kernel.bind(Input::span_paving, shape_of(paving, arena));
  return kernel;
}

void build_style(const BridgeRule& style, Kernel& kernel, const Carrier& carrier,
                 const Traffic& traffic, Canvas& canvas) {
  blaming(carrier.road->location,
          [&] { canvas.parts().add(kernel.get(style.built()), style->name, &traffic); });
}

}  // namespace wayside
