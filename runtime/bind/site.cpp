#include "runtime/bind/site.hpp"

#include <fmt/format.h>

namespace wayside {
namespace {

constexpr std::size_t specimen_limit = 10'000;

// The gorge under specimen bridges.
constexpr double cell = 4;
constexpr int rows_each = 30;

DrawnRoad specimen_road(const Rule& rule, std::size_t number, std::vector<Vec3> points) {
  DrawnRoad road;
  road.id = fmt::format("{} {}", rule.name, number + 1);
  road.location = rule.location;
  road.points = std::move(points);
  return road;
}

void lay_out_roads(Job& job, RoadRule rule, Site& site) {
  for (std::size_t i = 0; i < job.options.count; ++i) {
    const double east =
        static_cast<double>(i) *
        (site.roads.all().empty() ? 0
                                  : 4 * site.roads.all().front().preset.outer_half_width() + 30);
    DrawnRoad road =
        specimen_road(*rule, job.options.first + i,
                      {{east, 0, 0}, {east, 70, 0}, {east + 20, 70, 0}, {east + 20, 140, 0}});
    road.preset = rule->name;
    road.is_bezier = true;
    site.roads.add(std::move(road), rule);
  }
}

Land gorge_for(Job& job, BridgeRule rule) {
  Arena arena;
  Kernel kernel = job.kernel(arena);
  const auto length = kernel.get(rule.specimen_length());
  const auto depth = kernel.get(rule.specimen_depth());
  const double width = cell * std::ceil(length / cell + 24);
  Heightfield gorge{{Vec2::Zero(),
                     {cell, cell},
                     static_cast<int>(width / cell) + 1,
                     rows_each * static_cast<int>(job.options.count) + 1}};
  for (int row = 0; row < gorge.rows; ++row) {
    for (int column = 0; column < gorge.columns; ++column) {
      const double inside = length / 2 + 6 - std::abs(column * cell - width / 2);
      gorge.heights.push_back(
          static_cast<float>(-depth * smoothstep(inside / std::min(depth + 8, length / 2))));
    }
  }
  return land_of(job, TerrainRule(*job.program.plain.at(Kind::terrain)), std::move(gorge));
}

void lay_out_bridges(Job& job, BridgeRule rule, Site& site) {
  const double width = site.land->field.bounds().max().x();
  site.bridge = rule;
  for (std::size_t i = 0; i < job.options.count; ++i) {
    const double north = (static_cast<double>(i) + 0.5) * rows_each * cell;
    DrawnRoad road =
        specimen_road(*rule, job.options.first + i, {{cell, north, 0}, {width - cell, north, 0}});
    road.has_heights = true;
    site.roads.add(std::move(road), RoadRule(*job.program.plain.at(Kind::road)));
  }
}

std::optional<Land> land_for(Job& job, const Rule& rule, RoadFiles& roads) {
  if (job.options.count > specimen_limit)
    throw Error(fmt::format("--count is at most {} for a road or a bridge", specimen_limit));
  if (rule.kind == Kind::bridge) return gorge_for(job, BridgeRule(rule));
  if (rule.kind == Kind::terrain) return load_land(job, TerrainRule(rule), roads);
  if (rule.kind != Kind::world) return std::nullopt;
  Arena arena;
  const std::optional<TerrainRule> terrain = job.kernel(arena).get(WorldRule(rule).terrain());
  return terrain ? std::optional(load_land(job, *terrain, roads)) : std::nullopt;
}

void read_world(Job& job, WorldRule rule, Site& site) {
  Arena arena;
  Kernel kernel = job.kernel(arena);
  for (const ScatterRule scatter : kernel.get(rule.scatter())) site.scatters.push_back(scatter);
  if (!site.land && !site.scatters.empty()) {
    throw Error(rule.scatter().location(), "a scatter needs a terrain, which says where it ends",
                "level ground is `terrain = terrain { size = [100m, 100m] }`");
  }
  // Towns are added last, since their streets must join all the drawn roads.
  std::vector<StreetsRule> towns;
  for (const auto roads : kernel.get(rule.roads())) {
    if (const auto town = roads.as<StreetsRule>()) {
      towns.push_back(*town);
    } else {
      site.roads.add_rule(RouteOrNetwork(*roads));
    }
  }
  job.end_stage("inputs");
  for (const StreetsRule town : towns)
    add_town(job, town, site.land ? &*site.land : nullptr, site.roads, site.field_marks);
  site.has_town = !towns.empty();
  if (site.has_town) job.end_stage("streets");
  if (!site.land && site.roads.all().empty())
    throw Error(rule->location,
                "this world has no terrain and no roads, so there is nothing to build");
}

}  // namespace

Site::Site(Job& job, const Rule& rule)
    : road_files(job, rule),
      land(land_for(job, rule, road_files)),
      frame(land ? road_files.frame_for(land->frame, land->corner)
                 : road_files.frame_for({}, Vec2::Zero())),
      roads(job, land ? &land->field : nullptr, road_files, frame) {
  if (land && land->format && !land->frame && !frame.crs.empty()) {
    job.warn(land->rule->location,
             "this terrain does not say where on the Earth it lies, so the roads start at its "
             "south-west corner",
             "to line them up, give it a `crs` and a `corner`");
  }
  if (rule.kind == Kind::road) lay_out_roads(job, RoadRule(rule), *this);
  if (rule.kind == Kind::bridge) lay_out_bridges(job, BridgeRule(rule), *this);
  if (rule.kind == Kind::world) {
    read_world(job, WorldRule(rule), *this);
  } else {
    job.end_stage("inputs");
  }
}

}  // namespace wayside
