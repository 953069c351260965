#include "runtime/bind/roads/road_sources.hpp"

#include <fmt/format.h>

#include <numeric>

#include "runtime/bind/roads/road_preset.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/vector/road_file.hpp"
#include "runtime/geometry/random.hpp"

namespace wayside {

std::span<const RoadSource> RoadSources::add_rule(RouteOrNetwork rule) {
  const auto [entry, is_new] = added_.try_emplace(rule, sources_.size(), 0);
  auto& [first, count] = entry->second;
  if (is_new) {
    Arena arena;
    Kernel kernel = job_.kernel(arena);
    if (const auto route = rule.as<RouteRule>()) add_route(*route, kernel);
    if (const auto network = rule.as<NetworkRule>()) add_network(*network, kernel);
    count = sources_.size() - first;
  }
  return all().subspan(first, count);
}

Preset RoadSources::values_of(RoadRule preset, const DrawnRoad& road) {
  const auto key = std::tuple(preset, road.width, road.lanes, road.is_one_way);
  if (const auto known = fixed_.find(key); known != fixed_.end()) return known->second;
  arena_.reset();
  Kernel kernel = job_.kernel(arena_);
  bind_road(kernel, road);
  Preset values = read_preset(kernel, preset, road.width, job_.materials);
  values.one_way = road.is_one_way.value_or(values.one_way);
  if (!kernel.inputs_read().contains(Input::thing)) fixed_.emplace(key, values);
  return values;
}

void RoadSources::add(DrawnRoad road, RoadRule preset) {
  const double length = check(road);
  if (road.preset.empty() && preset->name != name_of(Kind::road)) road.preset = preset->name;
  const auto style = static_cast<std::size_t>(std::ranges::find(styles_, preset) - styles_.begin());
  if (style == styles_.size()) styles_.push_back(preset);
  style_lengths_.resize(styles_.size());
  style_lengths_[style] += length;
  constexpr double length_limit = 100'000'000;  // metres
  if (std::accumulate(style_lengths_.begin(), style_lengths_.end(), 0.0) > length_limit)
    throw Error(road.location, "with this road, the world has more than 100,000 km of them");
  Preset values = values_of(preset, road);
  // Warn only about drawn roads: it is normal for a preset to ignore a map's lane count.
  if (road.lanes && *road.lanes != values.lanes && !road.joins_at_points) {
    tally_.add("roads do not get their lanes", road.location,
               fmt::format(R"(road "{}" has {} "lanes", but its preset builds {})", road.id,
                           *road.lanes, values.lanes),
               "give it a map's class as its preset, such as `Primary`, or a rule with `lanes = "
               "way.lanes`");
  }
  sources_.push_back({std::move(road), std::move(values), style});
}

void RoadSources::add_named(DrawnRoad road, const Rule& owner, RoadRule fallback) {
  const auto named = owner.presets.find(road.preset);
  if (!road.preset.empty() && named == owner.presets.end()) {
    std::vector<std::string> known;
    for (const auto& [preset, rule] : owner.presets) known.push_back(preset);
    const std::string hint = suggest(road.preset, known);
    throw Error(
        {road.location,
         fmt::format(R"(road "{}" has the unknown preset "{}")", road.id, road.preset),
         hint.empty() ? "declare a road rule of that name, or import a library that has one" : hint,
         {{owner.location, "presets are looked up from here"}}});
  }
  const RoadRule preset = road.preset.empty() ? fallback : RoadRule(*named->second);
  add(std::move(road), preset);
}

void RoadSources::find_way(DrawnRoad& road, RoadRule preset, PathTerms terms) {
  check(road);
  const auto refuse = [&](std::string_view why, std::string hint = {}) {
    throw Error(road.location, fmt::format("road \"{}\" {}", road.id, why), std::move(hint));
  };
  if (road.has_heights || road.is_bezier)
    refuse("finds its own way, so its points are a polyline without heights");
  if (land_ == nullptr) return;
  const Preset values = values_of(preset, road);
  terms = {
      values.max_grade,          values.max_cut,    std::min(values.max_fill, values.bridge_above),
      values.outer_half_width(), terms.bridge_cost, terms.allows};
  std::vector<Vec3> way;
  for (std::size_t i = 1; i < road.points.size(); ++i) {
    const Vec2 from = xy(road.points[i - 1]);
    const Vec2 to = xy(road.points[i]);
    if (!land_->bounds().contains(Box2(from).extend(to))) refuse("has a point off the terrain");
    const auto leg = find_path(from, to, terms, *land_);
    if (!leg) {
      refuse(fmt::format("finds no way from ({:.0f}, {:.0f}) to ({:.0f}, {:.0f}) within {:g}%",
                         from.x(), from.y(), to.x(), to.y(), 100 * values.max_grade),
             "allow more `max_grade`, `max_cut` or `max_fill`, or add a point on the way");
    }
    way.insert(way.end(), leg->begin(), leg->end());
  }
  road.points = std::move(way);
  road.has_heights = true;
}

void RoadSources::add_route(RouteRule route, Kernel& kernel) {
  DrawnRoad road;
  road.location = route->location;
  for (const ListOf<double> at : kernel.get(route.points())) {
    if (road.points.empty()) road.has_heights = at.size() == 3;
    if (at.size() != (road.has_heights ? 3 : 2)) {
      throw Error(route.points().location(),
                  "a route's points are all `[east, north]` or all `[east, north, up]`");
    }
    road.points.emplace_back(at[0], at[1], road.has_heights ? at[2] : 0);
  }
  const auto* id = kernel.get(route.id());
  road.id = id != nullptr                              ? std::string(id->text)
            : route->is_named() || road.points.empty() ? route->name
                                                       : id_by_place(road);
  road.is_bezier = is_second(kernel, route.curve(), "polyline", "bezier");
  road.keeps_heights = is_second(kernel, route.heights(), "design", "keep");
  road.width = kernel.get(route.width());
  road.layer = kernel.get(route.layer());
  const RoadRule preset = kernel.get(route.preset());
  if (kernel.get(route.find_path()))
    find_way(road, preset, {.bridge_cost = kernel.get(route.bridge_cost())});
  add(std::move(road), preset);
}

void RoadSources::add_network(NetworkRule network, Kernel& kernel) {
  files_.add(network);
  const std::optional<bool> drives_on_left = is_second(kernel, network.drive_on(), "right", "left");
  const std::optional<bool> keeps_heights = is_second(kernel, network.heights(), "design", "keep");
  const RoadRule fallback = kernel.get(network.preset());
  for (DrawnRoad& road : files_.take(network, frame_).roads) {
    if (road.is_removed) continue;
    if (!road.keeps_heights) road.keeps_heights = keeps_heights;
    add_named(std::move(road), *network, fallback);
    if (drives_on_left) sources_.back().preset.drive_on_left = *drives_on_left;
  }
}

}  // namespace wayside
