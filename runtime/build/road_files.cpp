#include "runtime/build/road_files.hpp"

#include <fmt/format.h>

#include "runtime/formats/files.hpp"

namespace wayside {
namespace {

Box2 bounds_of(const DrawnRoad& road, const MapFrame& frame = {}) {
  Box2 bounds;
  for (const Vec3& point : road.points) bounds.extend(frame.map_from(plan(point)));
  return bounds;
}

Box2 bounds_of(const RoadFile& file) {
  Box2 bounds;
  for (const DrawnRoad& road : file.roads) bounds.extend(bounds_of(road));
  return bounds;
}

/// Refuses metres that claim to be degrees, and the reverse.
void check_units(const RoadFile& file, const Location& named_at) {
  const Box2 bounds = bounds_of(file);
  if (file.crs != degrees_crs) {
    if (!could_be_degrees(bounds) || bounds.sizes().maxCoeff() > 2 ||
        unit_near(bounds.center(), file.crs).x() > 1000)
      return;
    throw Fault(
        named_at,
        fmt::format(
            R"(these roads look like degrees, but their coordinate system "{:.80}" is projected)",
            file.crs),
        "set the network's `crs = \"EPSG:4326\"`");
  }
  constexpr double longest_leg = 1;  // degrees, or 111 km without a bend
  for (const DrawnRoad& road : file.roads) {
    for (std::size_t i = 0; i < road.points.size(); ++i) {
      const Vec2 point = plan(road.points[i]);
      if (could_be_degrees(Box2(point)) &&
          (point - plan(road.points[std::max<std::size_t>(i, 1) - 1])).norm() <= longest_leg)
        continue;
      throw Fault(
          road.location,
          fmt::format(
              R"(road "{}" has the point ({:.8g}, {:.8g}), which does not look like its longitude and latitude in degrees)",
              road.id, point.x(), point.y()),
          "longitude comes first; if these are metres, give the network their `crs`, such as "
          "\"EPSG:32611\", or \"map\"");
    }
  }
}

}  // namespace

RoadFile read_roads(Job& job, const Text& name, const Location& named_at,
                    const std::vector<std::string>& classes) {
  constexpr std::size_t json_limit = std::size_t{512} << 20U;  // bytes
  RoadFile file = blaming(named_at, [&] {
    if (is_osm_file(name.file())) return read_osm_file(name.file(), classes, named_at, job.sources);
    return read_road_file(read_text(name.file(), json_limit, job.sources), classes, job.warnings);
  });
  if (file.tunnels > 0) {
    job.warn(named_at, fmt::format("{} {} left out", file.tunnels,
                                   file.tunnels == 1 ? "tunnel is" : "tunnels are"));
  }
  return file;
}

RoadFiles::RoadFiles(Job& job, const Rule& rule) : job_(job) {
  if (rule.kind != Kind::world) return;
  reading_.run([this, &rule] {
    Arena arena;
    for (const Value roads : job_.kernel(arena).get<List>(rule, "roads")) {
      if (roads.as<Rule>().kind == Kind::network) read(roads.as<Rule>());
    }
  });
}

void RoadFiles::add(const Rule& network) {
  reading_.wait();
  read(network);
}

void RoadFiles::read(const Rule& network) {
  if (std::ranges::count(files_, &network, [](const auto& entry) { return entry.first; }) > 0)
    return;
  Arena arena;
  Kernel kernel = job_.kernel(arena);
  const auto* name = kernel.get<const Text*>(network, "source");
  if (name == nullptr)
    throw Fault(network.location, "a network needs a `source`", "as in `source = \"roads.json\"`");
  std::vector<std::string> classes;
  for (const Value word : kernel.get<List>(network, "classes"))
    classes.emplace_back(word.as<Text>().text);
  const Location& named_at = network.location_of("source");
  RoadFile file = read_roads(job_, *name, named_at, classes);
  if (!file.crs.empty() && file.roads.empty()) {
    throw Fault(
        named_at, fmt::format("{} has no roads to build", name->file().string()),
        "it needs lines or ways of the network's `classes`, and their nodes; it may be cut short");
  }
  if (const auto* crs = kernel.get<const Text*>(network, "crs"))
    file.crs = crs->text == "map" ? "" : crs->text;
  if (!file.crs.empty()) blaming(named_at, [&] { check_units(file, named_at); });
  files_.emplace_back(&network, std::move(file));
}

RoadFiles::Files& RoadFiles::files() {
  reading_.wait();
  return files_;
}

bool RoadFiles::are_all_geographic() {
  return !files().empty() &&
         std::ranges::none_of(files(), [](const auto& entry) { return entry.second.crs.empty(); });
}

void RoadFiles::convert(const Rule& network, RoadFile& file, const std::string& crs) {
  if (file.crs.empty() || file.crs == crs) return;
  if (crs.empty()) {
    throw Fault(network.location_of("source"),
                "these roads cannot be placed, since the terrain's file does not name its "
                "coordinate system",
                "give the terrain its `crs`, as in `crs = \"EPSG:32611\"`");
  }
  std::vector<Vec2> points;
  for (const DrawnRoad& road : file.roads)
    std::ranges::transform(road.points, std::back_inserter(points), plan);
  blaming(network.location_of("source"), [&] { reproject(points, file.crs, crs); });
  auto next = points.begin();
  for (DrawnRoad& road : file.roads) {
    for (Vec3& point : road.points) point.head<2>() = *next++;
  }
  file.crs = crs;
}

MapFrame RoadFiles::frame_for(const std::optional<MapFrame>& terrains, const Vec2& origin) {
  Files& all = files();
  if (terrains) return *terrains;
  MapFrame frame;
  Box2 bounds;
  for (auto& entry : all) {
    if (entry.second.crs.empty()) continue;
    if (frame.crs.empty()) frame.crs = entry.second.crs;
    convert(*entry.first, entry.second, frame.crs);
    bounds.extend(bounds_of(entry.second));
    frame.unit = blaming(entry.first->location_of("source"),
                         [&] { return unit_near(bounds.center(), frame.crs); });
    frame.zero = bounds.min() - origin.cwiseQuotient(frame.unit);
  }
  return frame;
}

Box2 RoadFiles::bounds_within(const Box2& area, const MapFrame& frame) {
  Box2 bounds;
  for (auto& [network, file] : files()) {
    convert(*network, file, frame.crs);
    const MapFrame own = file.crs.empty() ? MapFrame() : frame;
    for (const DrawnRoad& road : file.roads) {
      const Box2 box = bounds_of(road, own);
      if (!road.is_removed && box.intersects(area)) bounds.extend(box.intersection(area));
    }
  }
  return bounds;
}

RoadFile RoadFiles::take(const Rule& network, const MapFrame& frame) {
  RoadFile& file =
      std::ranges::find(files(), &network, [](const auto& entry) { return entry.first; })->second;
  convert(network, file, frame.crs);
  for (DrawnRoad& road : file.crs.empty() ? std::span<DrawnRoad>() : file.roads) {
    road.is_surveyed = true;
    // To the millimetre, so that `roads.json` is short and builds the same again.
    for (Vec3& point : road.points)
      point.head<2>() = (frame.map_from(plan(point)) * 1000).array().round() / 1000;
  }
  return std::move(file);
}

}  // namespace wayside
