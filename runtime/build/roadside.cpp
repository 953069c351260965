#include "runtime/build/roadside.hpp"

#include <utility>

#include <fmt/format.h>

#include "runtime/bind/roads/road_preset.hpp"
#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/geometry/random.hpp"
#include "runtime/roads/junction_mesh.hpp"
#include "runtime/roads/kerb_edge.hpp"
#include "runtime/roads/stretch_mesh.hpp"
#include "runtime/shapes/deck_profile.hpp"
#include "runtime/shapes/solid.hpp"

namespace wayside {
namespace {

constexpr double arm_length = 10;  // metres

const DeckProfile* profile_of(const Road& road, const Interval& span, Arena& arena) {
  constexpr double beyond = 3 * station_step;  // an abutment reaches under the road on the ground
  std::vector<DeckProfile::Knot> knots;
  for (const Station& station : road.between(
           {std::max(road.start(), span.from - beyond), std::min(road.end(), span.to + beyond)}))
    knots.push_back({station.distance - road.start(), station.height, station.heading});
  return arena.make(DeckProfile(arena.copy<DeckProfile::Knot>(knots)));
}

/// Level with the lowest of the paving, and without the stations that add nothing to its shape.
Path path_along(const Road& road, const Interval& interval, Arena& arena,
                const DeckProfile* profile = nullptr) {
  constexpr double tolerance = 0.005;
  const std::vector<Station> stations = road.between(interval);
  const double rise = road.preset().lowest_rise();
  std::vector<Vec3> line;
  for (const Station& station : stations) line.push_back(station.point(0, rise));
  const std::vector<std::size_t> kept = simplify(line, tolerance);
  return Path::of(kept.size(), arena, [&](std::size_t i) {
    const Station& station = stations[kept[i]];
    return Point{.position = line[kept[i]],
                 .heading = station.heading,
                 .station = station.distance - road.start(),
                 .deck = line[kept[i]].z(),
                 .profile = profile};
  });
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

Path deck_path(const Road& road, const Interval& span, Arena& arena) {
  return path_along(road, span, arena, profile_of(road, span, arena));
}

bool is_empty(const Job& job, const Rule& rule, std::string_view property) {
  const Node& node = job.program.nodes[rule.property(property).node];
  return node.form == Form::constant && node.value.as<Shape>().triangles == 0;
}

}  // namespace

Kernel Roadside::kernel_at(const Road& road, const Interval& interval) {
  Kernel kernel = job_.kernel(arena_, 1, &ground_);
  // A place on the map, so that a change further up the road redraws nothing here.
  const Vec2 middle = road.at(interval.middle()).position / 16;
  bind_road(kernel, road.drawn());
  kernel.bind(Input::place, mix_cell(0, std::lround(middle.x()), std::lround(middle.y())));
  return kernel;
}

void Roadside::add_span(const Road& road, const Interval& interval, const Path& path,
                        const List& edges, const Stretch* paved, const Traffic& traffic) {
  const std::vector<Station> stations = road.between(interval);
  double clearance = 0;
  double turn = 0;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    clearance = std::max(clearance, stations[i].height - stations[i].ground);
    if (i > 0) turn += std::abs(stations[i].turned - stations[i - 1].turned);
  }
  const Interval straight = straight_middle(stations);
  const auto slice = [&](double from, double to) {
    return path.slice(from * path.length(), to * path.length(), arena_);
  };
  std::vector<Path> ends;
  if (straight.from > 0) ends.push_back(slice(0, straight.from));
  if (straight.to < 1) ends.push_back(slice(straight.to, 1));

  const Rule& road_rule = *site_.roads.rule_of(road);
  Kernel kernel = kernel_at(road, interval);
  kernel.bind(Input::span_path, path);
  kernel.bind(Input::span_length, path.length());
  kernel.bind(Input::span_width, 2 * road.preset().outer_half_width());
  kernel.bind(Input::span_road, &road_rule);
  kernel.bind(Input::span_clearance, clearance);
  kernel.bind(Input::span_turn, turn);
  kernel.bind(Input::span_straight, slice(straight.from, straight.to));
  kernel.bind(Input::span_ends, make_list(arena_, static_cast<double>(ends.size()),
                                          [&](std::size_t i) { return ends[i]; }));
  kernel.bind(Input::span_edges, edges);
  kernel.bind(Input::span_over_road, paved != nullptr && paved->is_over_road);
  std::vector<Solid> paving;
  if (paved != nullptr) {
    deck_meshes_.reset(path.points().front().position.array().round());
    add_stretch(network_, *paved, interval, earthworks_, deck_meshes_);
    for (const LabelledMesh* made : deck_meshes_.meshes())
      paving.push_back(solid_of(
          made->mesh, {made->label.role, nullptr, made->label.material, made->label.rule}));
  }
  kernel.bind(Input::span_paving, shape_of(paving, arena_));

  const Rule* style =
      paved != nullptr && site_.bridge
          ? &**site_.bridge
          : kernel.get<const Rule*>(road_rule, paved != nullptr ? "bridge" : "junction_bridge");

  blaming(road_rule.location,
          [&] { writer_.add(kernel.get<Shape>(*style, "built"), style->name, &traffic); });
}

void Roadside::add_bridge(const Stretch& span) {
  const Road& road = network_.roads[span.road];
  const Path path = deck_path(road, span.interval, arena_);
  const List edges = make_list(arena_, 2, [&](std::size_t i) {
    return (i == 0 ? path : path.reversed(arena_))
        .moved(road.preset().outer_half_width(), 0, arena_);
  });
  add_span(road, span.interval, path, edges, &span,
           traffic_around(network_, index_, bounds_of(road, span.interval), &span));
}

void Roadside::add_props(const Road& road, const Interval& interval) {
  const Rule& rule = *site_.roads.rule_of(road);
  if (is_empty(job_, rule, "along")) return;
  const Path path = path_along(road, interval, arena_);
  Kernel kernel = kernel_at(road, interval);
  kernel.bind(Input::stretch_path, path);
  kernel.bind(Input::stretch_length, path.length());
  kernel.bind(Input::stretch_width, 2 * road.preset().half_width());
  // A stretch is at most a kilometre long, and stands for each other kilometre of its rule.
  constexpr double triangle_limit = 2e9;
  const auto triangles =
      static_cast<double>(writer_.add(kernel.get<Shape>(rule, "along"), rule.name));
  if (const double in_all = triangles * site_.roads.length_like(road) / 1000;
      in_all > triangle_limit) {
    throw Error(
        rule.location_of("along"),
        fmt::format(
            "along all its roads this makes about {:.0f} triangles, and the limit is {:.0f}",
            in_all, triangle_limit),
        "copies that `place` makes share theirs");
  }
}

void Roadside::add_junction(const Junction& junction) {
  for (const Arm& arm : junction.arms) {
    const Road& road = network_.roads[arm.road];
    const Rule& rule = *site_.roads.rule_of(road);
    if (junction.is_deck || is_empty(job_, rule, "at_junctions")) continue;
    const Interval interval = arm.approach(road, arm_length);
    const Path path = path_along(road, interval, arena_);
    Kernel kernel = kernel_at(road, interval);
    kernel.bind(Input::arm_path, arm.leads_on ? path.reversed(arena_) : path);
    kernel.bind(Input::arm_width, 2 * road.preset().half_width());
    kernel.bind(Input::arm_count, static_cast<double>(junction.arms.size()));
    kernel.bind(Input::arm_gives_way, arm.gives_way);
    writer_.add(kernel.get<Shape>(rule, "at_junctions"), rule.name);
  }
  if (!junction.is_deck) return;

  // The main road's piece brings the edges of the whole junction; each piece brings its own piers.
  List edges = make_list(arena_, static_cast<double>(junction.kerbs.size()), [&](std::size_t kerb) {
    const std::vector<EdgePoint> edge = edge_along(junction.kerbs[kerb], junction, network_.roads);
    return Path::of(edge.size(), arena_, [&](std::size_t i) {
      const Vec3 position = edge[i].outer_side();
      return Point{position, -right_of(xy(edge[i].outward).normalized()), edge[i].distance,
                   position.z()};
    });
  });
  const Traffic traffic =
      traffic_around(network_, index_, bounds_of(junction, network_.roads), nullptr);
  for (const auto& [number, interval] : ranked_pieces(junction, network_.roads)) {
    const Road& road = network_.roads[number];
    add_span(road, interval, deck_path(road, interval, arena_), std::exchange(edges, {}), nullptr,
             traffic);
  }
}

}  // namespace wayside
