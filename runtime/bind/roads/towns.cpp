#include "runtime/bind/roads/towns.hpp"

#include <fmt/format.h>

#include "runtime/geometry/polyline.hpp"
#include "runtime/roads/lines.hpp"
#include "runtime/streets/street_index.hpp"
#include "runtime/streets/trace.hpp"

namespace wayside {
namespace {

constexpr double street_length_limit = 50'000'000;  // metres in one town

Polyline plan_of(const std::vector<Vec3>& points) {
  Polyline line;
  for (const Vec3& point : points) line.push_back(xy(point));
  return line;
}

Polyline line_of(const DrawnRoad& road) { return plan_of(flatten(road)); }

class TownReader {
 public:
  TownReader(const Job& job, const Rule& rule) : rule_(rule), kernel_(job.kernel(arena_)) {}

  template <class T>
  T get(std::string_view property) {
    return kernel_.get<T>(rule_, property);
  }

  Limits limits(const Land* land) {
    Limits limits{polygon(get<List>("area"), "area"),
                  {},
                  get<std::optional<double>>("water_level"),
                  get<double>("max_slope"),
                  land != nullptr ? &land->field : nullptr};
    for (const Value shape : get<List>("avoid"))
      limits.avoided.push_back(polygon(shape.as<List>(), "avoid"));
    if (const Box2 bounds = limits.bounds();
        land != nullptr && (bounds.isEmpty() || bounds.volume() == 0)) {
      throw Error(rule_.location_of("area"), "this area lies off the terrain",
                  extent_of(land->field));
    }
    return limits;
  }

  /// From the widest spacing to the narrowest.
  std::vector<std::pair<Tier, const Rule*>> tiers(const Box2& bounds, RoadSources& roads) {
    std::vector<std::pair<Tier, const Rule*>> tiers;
    for (const Value value : get<List>("tiers")) {
      const Rule& tier = value.as<Rule>();
      const Rule* preset = kernel_.get<const Rule*>(tier, "preset");
      DrawnRoad sample;
      sample.id = rule_.identity;
      const Preset values = roads.values_of(*preset, sample);
      const auto spacing = kernel_.get<double>(tier, "spacing");
      // Streets may come to half their spacing, and must leave ground between them even then.
      if (const double least = 4 * values.outer_half_width() + 6; spacing < least) {
        throw Error(tier.location_of("spacing"),
                    fmt::format("a spacing of {:g}m is too narrow for `{}`, which is {:g}m wide",
                                spacing, preset->name, 2 * values.outer_half_width()),
                    fmt::format("it needs at least {:g}m", std::ceil(least)));
      }
      if (2 * bounds.volume() / spacing > street_length_limit)
        throw Error(tier.location_of("spacing"), "this gives more than 50,000 km of streets");
      tiers.push_back({{spacing, values.outer_half_width(), values.max_grade,
                        kernel_.get<double>(tier, "max_length")},
                       preset});
    }
    if (tiers.empty())
      throw Error(rule_.location_of("tiers"), "a town needs at least one of `tiers`",
                  "as in `tiers = [tier { spacing = 90m }]`");
    std::ranges::stable_sort(tiers, std::greater(),
                             [](const auto& tier) { return tier.first.spacing; });
    return tiers;
  }

  FieldDesign field(RoadSources& roads) {
    FieldDesign field{get<double>("terrain_scale"), {}, {}, get<double>("follow_reach")};
    for (const char* property : {"grids", "radials"}) {
      for (const Value value : get<List>(property))
        field.patterns.push_back(pattern(value.as<Rule>()));
    }
    for (const Value followed : get<List>("follow")) {
      for (const RoadSource& source : roads.add_rule(followed.as<Rule>()))
        field.followed.push_back(line_of(source.drawn));
    }
    return field;
  }

 private:
  static Vec2 place(const List& pair, const Rule& rule, std::string_view property) {
    if (pair.size() != 2)
      throw Error(rule.location_of(property),
                  fmt::format("`{}` needs `[east, north]` here", property));
    return {pair[0].number(), pair[1].number()};
  }

  [[nodiscard]] Ring polygon(const List& corners, std::string_view property) const {
    Ring ring;
    for (const Value corner : corners) ring.push_back(place(corner.as<List>(), rule_, property));
    if (ring.size() == 2)
      ring = {ring[0], {ring[1].x(), ring[0].y()}, ring[1], {ring[0].x(), ring[1].y()}};
    if (signed_area(ring) == 0)
      throw Error(
          rule_.location_of(property),
          fmt::format("`{}` needs two opposite corners of a rectangle, or the corners of a polygon",
                      property));
    return ring;
  }

  Pattern pattern(const Rule& rule) {
    const auto number = [&](std::string_view property) {
      return kernel_.get<double>(rule, property);
    };
    const bool is_radial = rule.kind == Kind::radial;
    return {place(kernel_.get<List>(rule, "center"), rule, "center"),
            is_radial ? Vec2(Vec2::Constant(number("radius")))
                      : Vec2(place(kernel_.get<List>(rule, "size"), rule, "size") / 2),
            is_radial ? 0 : number("angle"),
            number("falloff"),
            number("influence"),
            is_radial};
  }

  const Rule& rule_;
  Arena arena_;
  Kernel kernel_;
};

DrawnRoad drawn_street(const Street& street, const Rule& town) {
  constexpr double tolerance = 0.12;  // the corners that this leaves are rounded again
  std::vector<Vec3> line;
  for (const Vec2& point : street.line)
    line.push_back(raised((point * 1000).array().round() / 1000, 0));
  DrawnRoad road;
  for (const std::size_t kept : simplify(line, tolerance)) road.points.push_back(line[kept]);
  road.id = fmt::format("{} {}", town.name, id_by_place(road));

  road.location = town.location;
  return road;
}

/// Ends a found way where it first meets a drawn road on the ground.
void stop_at_first_road(std::vector<Vec3>& way, const TownDesign& design) {
  constexpr double near_ground = 4;
  const StreetIndex drawn = index_of({}, {&design.roads});
  for (const Meeting& meeting : drawn.meetings(plan_of(way), drawn.size())) {
    const std::size_t before = std::min(static_cast<std::size_t>(meeting.place), way.size() - 2);
    const Vec3 end = mix(way[before], way[before + 1], meeting.place - static_cast<double>(before));
    if (before == 0 || end.z() - design.limits.height_at(xy(end)) > near_ground) continue;
    way.resize(before);
    way.push_back(end);
    return;
  }
}

/// A road from a town to the drawn roads, where none of its streets has reached them.
void add_link(const std::array<Vec2, 2>& ends, const Rule& town, const Rule& preset,
              const TownDesign& design, RoadSources& roads, Diagnostics& warnings) {
  constexpr double bridge_cost = 8;
  DrawnRoad road;
  road.id = town.name + " approach";
  road.location = town.location;
  road.points = {raised(ends[0], 0), raised(ends[1], 0)};
  const auto allows = [&](const Vec2& point, double margin) {
    return design.limits.is_clear(point, 1.2 * margin + design.tiers.front().half_width);
  };
  try {
    roads.find_way(road, preset, {.bridge_cost = bridge_cost, .allows = allows});
    stop_at_first_road(road.points, design);
    road.keeps_heights = false;  // so that it gives way to the roads that it meets
    const Polyline line = in_steps(line_of(road));
    if (std::ranges::all_of(line, [&](const Vec2& point) {
          return design.limits.is_clear(point, design.tiers.front().half_width);
        })) {
      roads.add(std::move(road), preset);
      return;
    }
  } catch (const Error&) {
    // The town is still worth having.
  }
  warnings.push_back(warning(town.location, "no way leads from this town to the drawn roads",
                             "draw a road into it"));
}

}  // namespace

void add_town(Job& job, const Rule& rule, const Land* land, RoadSources& roads,
              std::vector<FieldMark>& marks) {
  TownReader reader(job, rule);
  TownDesign design{.limits = reader.limits(land),
                    .key = mix_keys(hash_text(rule.identity), job.options.seed)};
  const Box2 bounds = design.limits.bounds();
  const auto tiers = reader.tiers(bounds, roads);
  for (const auto& [tier, preset] : tiers) design.tiers.push_back(tier);
  const StreetField field(reader.field(roads), bounds, design.limits.land);
  for (const RoadSource& source : roads.all()) {
    if (source.drawn.layer == 0) design.roads.push_back(line_of(source.drawn));
  }
  if (const auto* edits = reader.get<const Text*>("edits")) {
    RoadFile file = read_roads(job, *edits, rule.location_of("edits"));
    if (!file.crs.empty())
      throw Error(rule.location_of("edits"), "a town's `edits` are a road file in map metres");
    for (DrawnRoad& road : file.roads) {
      check(road);
      (road.is_removed ? design.removed : design.pinned).push_back(line_of(road));
      if (!road.is_removed) roads.add_named(std::move(road), rule, *tiers.back().second);
    }
  }

  const auto [streets, missing_link] = grow_town(design, field);
  if (streets.empty()) {
    throw Error(rule.location_of("area"), "no street fits in this area",
                "it may be too small for the spacing, too steep, under water, or all avoided");
  }
  for (const Street& street : streets)
    roads.add(drawn_street(street, rule), *tiers[street.tier].second);

  if (missing_link && reader.get<bool>("approach"))
    add_link(*missing_link, rule, *tiers.front().second, design, roads, job.warnings);

  const Rule* paint = reader.get<const Rule*>("show_field");
  if (paint != nullptr || job.options.on_street_field) {
    constexpr int across = 40;
    const double step = bounds.sizes().maxCoeff() / across;
    for (int i = 0; i < across * across; ++i) {
      const int row = i / across;
      const Vec2 position = bounds.min() + Vec2(i % across + 0.5, row + 0.5) * step;
      if (!bounds.contains(position)) continue;
      const Vec2 arm = field.along(position, Vec2::UnitX()) * 0.42 * step;
      if (paint != nullptr)
        marks.push_back({position, arm, {"marking", rule.name, job.materials.of(paint)}, paint});
      if (job.options.on_street_field)
        job.options.on_street_field(
            raised(position, land != nullptr ? land->field.height_at(position) : 0), arm);
    }
  }
}

void add_field_mark(const FieldMark& mark, const Ground& ground, MeshSet& meshes) {
  Mesh& mesh = meshes[mark.label];
  for (const Vec2& arm : {mark.axis, right_of(mark.axis)}) {
    for (const double along : {-1, 1}) {
      for (const double across : {-0.09, 0.09}) {
        const Vec2 corner = mark.position + arm * along + right_of(arm) * across;
        mesh.add_vertex(raised(corner, ground.height_at(corner) + 0.1 * arm.norm()), Vec3::UnitZ(),
                        {across, along});
      }
    }
    mesh.add_grid(2, 2);
  }
}

}  // namespace wayside
