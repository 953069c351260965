#include "runtime/bind/roads/road_files.hpp"

#include <fmt/format.h>

#include <utility>

#include "runtime/bind/roads/road_preset.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/raster.hpp"

namespace wayside {
namespace {

Box2 bounds_of(const DrawnRoad& road, const MapFrame& frame = {}) {
  Box2 bounds;
  for (const Vec3& point : road.points) bounds.extend(frame.map_from(xy(point)));
  return bounds;
}

Box2 bounds_of(const RoadFile& file) {
  Box2 bounds;
  for (const DrawnRoad& road : file.roads) bounds.extend(bounds_of(road));
  return bounds;
}

void add_points(const RoadFile& file, std::vector<Vec2>& points) {
  for (const DrawnRoad& road : file.roads)
    std::ranges::transform(road.points, std::back_inserter(points), xy);
}

/// Refuses metres that claim to be degrees, and the reverse.
void check_units(const RoadFile& file, const Location& named_at) {
  const Box2 bounds = bounds_of(file);
  if (file.crs != degrees_crs) {
    if (!could_be_degrees(bounds) || bounds.sizes().maxCoeff() > 2 ||
        axes_of(file.crs).full_turn != 0)
      return;
    throw Error(
        named_at,
        fmt::format(
            R"(these roads look like degrees, but their coordinate system "{:.80}" is projected)",
            file.crs),
        "set the network's `crs = \"EPSG:4326\"`");
  }
  constexpr double longest_leg = 1;  // degrees, or 111 km without a bend
  for (const DrawnRoad& road : file.roads) {
    for (std::size_t i = 0; i < road.points.size(); ++i) {
      const Vec2 point = xy(road.points[i]);
      Vec2 before = xy(road.points[std::max<std::size_t>(i, 1) - 1]);
      before.x() = longitude_near(before.x(), point.x());
      if (could_be_degrees(Box2(point)) && (point - before).norm() <= longest_leg) continue;
      throw Error(
          road.location,
          fmt::format(
              R"(road "{}" has the point ({:.8g}, {:.8g}), which does not look like its longitude and latitude in degrees)",
              road.id, point.x(), point.y()),
          "longitude comes first; if these are metres, give the network their `crs`, such as "
          "\"EPSG:32611\", or \"map\"");
    }
  }
}

/// The metres in a unit of a file's heights. `own_crs` is the file's, which a network's may
/// replace.
double height_unit_of(const RoadFile& file, const std::string& own_crs, NetworkRule network,
                      Kernel& kernel) {
  if (const auto stated = kernel.get(network.height_unit())) return *stated;
  const bool keeps = is_second(kernel, network.heights(), "design", "keep").value_or(true);
  const auto uses_heights = [&](const DrawnRoad& road) {
    return road.has_heights && road.keeps_heights.value_or(keeps);
  };
  if (file.crs.empty() || std::ranges::none_of(file.roads, uses_heights)) return 1;
  const Axes axes = axes_of(file.crs);
  if (axes.height_unit) return *axes.height_unit;
  if (const auto own = own_crs.empty() ? std::nullopt : wayside::height_unit_of(own_crs))
    return *own;
  if (axes.unit.value_or(1) == 1) return 1;
  // Tools that turn metres into feet leave the heights as they were, so either is likely.
  throw Error(network.source().location(),
              "these roads' coordinates are not in metres, and they do not say what their "
              "heights are in",
              "set the network's `height_unit = 1ft` or `height_unit = 1m`");
}

RoadFile read_any(const std::filesystem::path& name, const Location& named_at,
                  const std::vector<std::string>& classes, Sources& sources,
                  Diagnostics& warnings) {
  constexpr std::size_t json_limit = std::size_t{512} << 20U;  // bytes
  for (const char* extension :
       {".shp", ".gpkg", ".fgb", ".kml", ".gpx", ".geojsonl", ".geojsons"}) {
    if (has_extension(name, extension)) {
      throw Error(named_at, fmt::format("roads are not read from {} files", extension),
                  "convert it to GeoJSON, as with `ogr2ogr roads.geojson FILE`");
    }
  }
  RoadFile file = blaming(named_at, [&] {
    if (is_osm_file(name)) return read_osm_file(name, classes, named_at, sources, warnings);
    return read_road_file(read_text(name, json_limit, sources), classes, warnings);
  });
  if (file.tunnels > 0) {
    warnings.push_back(
        warning(named_at, fmt::format("{} {} left out", file.tunnels,
                                      file.tunnels == 1 ? "tunnel is" : "tunnels are")));
  }
  return file;
}

}  // namespace

RoadFile read_roads(Job& job, const Text& name, const Location& named_at) {
  return read_any(name.file(), named_at, {}, job.sources, job.warnings);
}

RoadFiles::RoadFiles(Job& job, const Rule& rule) : job_(job) {
  if (rule.kind != Kind::world) return;
  reading_.run([this, &rule] {
    Arena arena;
    for (const auto roads : job_.kernel(arena).get(WorldRule(rule).roads())) {
      if (const auto network = roads.as<NetworkRule>()) read(*network, files_);
    }
  });
}

void RoadFiles::add(NetworkRule network) { read(network, files()); }

void RoadFiles::read(NetworkRule network, Files& into) {
  if (std::ranges::count(into, network, &Files::value_type::first) > 0) return;
  Arena arena;
  Kernel kernel = job_.kernel(arena);
  const auto* name = kernel.get(network.source());
  if (name == nullptr)
    throw Error(network->location, "a network needs a `source`", "as in `source = \"roads.json\"`");
  std::vector<std::string> classes;
  for (const Text& word : kernel.get(network.classes())) classes.emplace_back(word.text);
  const Location& named_at = network.source().location();
  Diagnostics warnings;
  RoadFile file = read_any(name->file(), named_at, classes, job_.sources, warnings);
  if (!file.crs.empty() && file.roads.empty()) {
    Diagnostic error{
        named_at, fmt::format("{} has no roads to build", name->file().string()),
        "it needs lines or ways of the network's `classes`, and their nodes; it may be cut short"};
    for (const Diagnostic& cause : warnings) error.notes.push_back({cause.location, cause.message});
    throw Error(std::move(error));
  }
  warnings_.insert(warnings_.end(), warnings.begin(), warnings.end());
  const std::string own_crs = file.crs;
  if (const auto* crs = kernel.get(network.crs())) file.crs = crs->text == "map" ? "" : crs->text;
  if (!file.crs.empty()) blaming(named_at, [&] { check_units(file, named_at); });
  const double unit =
      blaming(named_at, [&] { return height_unit_of(file, own_crs, network, kernel); });
  for (DrawnRoad& road : file.roads) {
    for (Vec3& point : road.points) point.z() *= unit;
  }
  into.emplace_back(network, std::move(file));
}

RoadFiles::Files& RoadFiles::files() {
  reading_.wait();
  std::ranges::move(std::exchange(warnings_, {}), std::back_inserter(job_.warnings));
  return files_;
}

bool RoadFiles::are_all_geographic() {
  return !files().empty() &&
         std::ranges::none_of(files(), [](const auto& entry) { return entry.second.crs.empty(); });
}

void RoadFiles::convert(NetworkRule network, RoadFile& file, const std::string& crs) {
  if (file.crs.empty() || file.crs == crs) return;
  if (crs.empty()) {
    throw Error(network.source().location(),
                "these roads cannot be placed, since the terrain's file does not name its "
                "coordinate system",
                "give the terrain its `crs`, as in `crs = \"EPSG:32611\"`");
  }
  std::vector<Vec2> points;
  add_points(file, points);
  blaming(network.source().location(), [&] { reproject(points, file.crs, crs); });
  auto next = points.begin();
  for (DrawnRoad& road : file.roads) {
    for (Vec3& point : road.points) point.head<2>() = *next++;
  }
  file.crs = crs;
}

MapFrame RoadFiles::frame_for(const std::optional<MapFrame>& terrains, const Vec2& origin) {
  Files& all = files();
  if (terrains) return *terrains;
  const auto first =
      std::ranges::find_if(all, [](const auto& entry) { return !entry.second.crs.empty(); });
  if (first == all.end()) return {};
  const std::string crs = first->second.crs;
  std::vector<Vec2> points;
  for (auto& [network, file] : all) {
    convert(network, file, crs);
    if (!file.crs.empty()) add_points(file, points);
  }
  return blaming(first->first.source().location(),
                 [&] { return frame_around(points, crs, origin); });
}

Box2 RoadFiles::bounds_within(const Box2& area, const MapFrame& frame) {
  Box2 bounds;
  for (auto& [network, file] : files()) {
    convert(network, file, frame.crs);
    const MapFrame own = file.crs.empty() ? MapFrame() : frame;
    for (const DrawnRoad& road : file.roads) {
      const Box2 box = bounds_of(road, own);
      if (!road.is_removed && box.intersects(area)) bounds.extend(box.intersection(area));
    }
  }
  return bounds;
}

RoadFile RoadFiles::take(NetworkRule network, const MapFrame& frame) {
  RoadFile& file = std::ranges::find(files(), network, &Files::value_type::first)->second;
  convert(network, file, frame.crs);
  for (DrawnRoad& road : file.crs.empty() ? std::span<DrawnRoad>() : file.roads) {
    road.is_surveyed = true;
    // To the millimetre, so that `roads.json` is short and builds the same again.
    for (Vec3& point : road.points)
      point.head<2>() = (frame.map_from(xy(point)) * 1000).array().round() / 1000;
  }
  return std::move(file);
}

}  // namespace wayside
