#include "runtime/build/road_sources.hpp"

#include <fmt/format.h>

#include "runtime/build/road_preset.hpp"
#include "runtime/formats/files.hpp"
#include "runtime/formats/road_file.hpp"
#include "runtime/geometry/chance.hpp"

namespace wayside {
namespace {

constexpr std::size_t road_file_limit = std::size_t{512} << 20U;  // bytes

}  // namespace

void RoadSources::add_rule(const Rule& rule) {
  Arena arena;
  Kernel kernel = job_.kernel(arena);
  if (rule.kind == Kind::route) {
    add_route(rule, kernel);
  } else {
    add_network(rule, kernel);
  }
}

void RoadSources::add(DrawnRoad road, const Rule& preset) {
  check(road);
  const auto style =
      static_cast<std::size_t>(std::ranges::find(styles_, &preset) - styles_.begin());
  if (style == styles_.size()) styles_.push_back(&preset);
  if (const auto known = fixed_.find({&preset, road.width}); known != fixed_.end()) {
    sources_.push_back({std::move(road), known->second, style});
    return;
  }
  arena_.reset();
  Kernel kernel = job_.kernel(arena_);
  kernel.bind(Input::thing, hash_text(road.id));
  Preset values = read_preset(kernel, preset, road.width, job_.materials);
  if ((kernel.inputs_read() & set_of(Input::thing)) == 0)
    fixed_.emplace(std::pair(&preset, road.width), values);
  sources_.push_back({std::move(road), std::move(values), style});
}

void RoadSources::add_route(const Rule& route, Kernel& kernel) {
  DrawnRoad road;
  road.location = route.location;
  for (const Value point : kernel.get<List>(route, "points")) {
    const List& at = point.as<List>();
    if (road.points.empty()) road.has_heights = at.size() == 3;
    if (at.size() != (road.has_heights ? 3 : 2)) {
      throw Fault(route.location_of("points"),
                  "a route's points are all `[east, north]` or all `[east, north, up]`");
    }
    road.points.emplace_back(at[0].number(), at[1].number(), road.has_heights ? at[2].number() : 0);
  }
  const auto* id = kernel.get<const Text*>(route, "id");
  road.id = id != nullptr                             ? std::string(id->text)
            : route.is_named() || road.points.empty() ? route.name
                                                      : id_by_place(road);
  road.is_bezier = is_second(kernel, route, "curve", "polyline", "bezier").value_or(false);
  road.keeps_heights = is_second(kernel, route, "heights", "design", "keep");
  road.width = kernel.get<std::optional<double>>(route, "width");
  road.layer = kernel.get<int>(route, "layer");
  const Rule& preset = *kernel.get<const Rule*>(route, "preset");
  if (preset.name != name_of(Kind::road)) road.preset = preset.name;
  add(std::move(road), preset);
}

void RoadSources::add_network(const Rule& network, Kernel& kernel) {
  const auto* name = kernel.get<const Text*>(network, "source");
  if (name == nullptr)
    throw Fault(network.location, "a network needs a `source`", "as in `source = \"roads.json\"`");
  const Source& source = blaming(network.location_of("source"), [&]() -> const Source& {
    return read_text(name->file(), road_file_limit, job_.sources);
  });
  const std::optional<bool> keeps_heights = is_second(kernel, network, "heights", "design", "keep");
  const Rule* fallback = kernel.get<const Rule*>(network, "preset");
  for (DrawnRoad& road : read_road_file(source, job_.warnings)) {
    if (!road.keeps_heights) road.keeps_heights = keeps_heights;
    const auto named = network.presets.find(road.preset);
    if (!road.preset.empty() && named == network.presets.end()) {
      std::vector<std::string> known;
      for (const auto& [preset, rule] : network.presets) known.push_back(preset);
      const std::string hint = suggest(road.preset, known);
      throw Fault({road.location,
                   fmt::format(R"(road "{}" has the unknown preset "{}")", road.id, road.preset),
                   hint.empty()
                       ? "declare a road rule of that name, or import a library that has one"
                       : hint,
                   {{network.location, "presets are looked up from here"}}});
    }
    const Rule& preset = road.preset.empty() ? *fallback : *named->second;
    if (road.preset.empty() && preset.name != name_of(Kind::road)) road.preset = preset.name;
    add(std::move(road), preset);
  }
}

}  // namespace wayside
