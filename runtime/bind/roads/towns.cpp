#include "runtime/bind/roads/towns.hpp"

#include <fmt/format.h>

#include "runtime/geometry/polygons/polyline.hpp"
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
  TownReader(const Job& job, StreetsRule rule) : rule_(rule), kernel_(job.kernel(arena_)) {}

  template <class T>
  decltype(auto) get(Formula<T> formula) {
    return kernel_.get(formula);
  }

  Limits limits(const Land* land) {
    Limits limits{polygon(get(rule_.area()), rule_.area()),
                  {},
                  get(rule_.water_level()),
                  get(rule_.max_slope()),
                  land != nullptr ? &land->field : nullptr};
    for (const auto corners : get(rule_.avoid()))
      limits.avoided.push_back(polygon(corners, rule_.avoid()));
    if (const Box2 bounds = limits.bounds();
        land != nullptr && (bounds.isEmpty() || bounds.volume() == 0)) {
      throw Error(rule_.area().location(), "this area lies off the terrain",
                  extent_of(land->field));
    }
    return limits;
  }

  /// From the widest spacing to the narrowest.
  std::vector<std::pair<Tier, RoadRule>> tiers(const Box2& bounds, RoadSources& roads) {
    std::vector<std::pair<Tier, RoadRule>> tiers;
    for (const TierRule tier : get(rule_.tiers())) {
      const RoadRule preset = get(tier.preset());
      DrawnRoad sample;
      sample.id = rule_->identity;
      const Preset values = roads.values_of(preset, sample);
      const auto spacing = get(tier.spacing());
      // Two streets can be as close as half their spacing, and still need ground between them.
      if (const double least = 4 * values.outer_half_width() + 6; spacing < least) {
        throw Error(tier.spacing().location(),
                    fmt::format("a spacing of {:g}m is too narrow for `{}`, which is {:g}m wide",
                                spacing, preset->name, 2 * values.outer_half_width()),
                    fmt::format("it needs at least {:g}m", std::ceil(least)));
      }
      if (2 * bounds.volume() / spacing > street_length_limit)
        throw Error(tier.spacing().location(), "this gives more than 50,000 km of streets");
      tiers.push_back(
          {{spacing, values.outer_half_width(), values.max_grade, get(tier.max_length())}, preset});
    }
    if (tiers.empty())
      throw Error(rule_.tiers().location(), "a town needs at least one of `tiers`",
                  "as in `tiers = [tier { spacing = 90m }]`");
    std::ranges::stable_sort(tiers, std::greater(),
                             [](const auto& tier) { return tier.first.spacing; });
    return tiers;
  }

  FieldDesign field(RoadSources& roads) {
    FieldDesign field{get(rule_.terrain_scale()), {}, {}, get(rule_.follow_reach())};
    for (const GridRule grid : get(rule_.grids())) {
      field.patterns.push_back({place(grid.center()), place(grid.size()) / 2, get(grid.angle()),
                                get(grid.falloff()), get(grid.influence()), false});
    }
    for (const RadialRule radial : get(rule_.radials())) {
      field.patterns.push_back({place(radial.center()), Vec2::Constant(get(radial.radius())), 0,
                                get(radial.falloff()), get(radial.influence()), true});
    }
    for (const auto followed : get(rule_.follow())) {
      for (const RoadSource& source : roads.add_rule(followed))
        field.followed.push_back(line_of(source.drawn));
    }
    return field;
  }

 private:
  /// The formula is the one that an error names.
  template <class T>
  static Vec2 place(ListOf<double> pair, Formula<T> formula) {
    if (pair.size() != 2)
      throw Error(formula.location(),
                  fmt::format("`{}` needs `[east, north]` here", formula.property->name));
    return {pair[0], pair[1]};
  }

  Vec2 place(Formula<ListOf<double>> formula) { return place(get(formula), formula); }

  template <class T>
  static Ring polygon(ListOf<ListOf<double>> corners, Formula<T> formula) {
    Ring ring;
    for (const ListOf<double> corner : corners) ring.push_back(place(corner, formula));
    if (ring.size() == 2)
      ring = {ring[0], {ring[1].x(), ring[0].y()}, ring[1], {ring[0].x(), ring[1].y()}};
    if (signed_area(ring) == 0)
      throw Error(
          formula.location(),
          fmt::format("`{}` needs two opposite corners of a rectangle, or the corners of a polygon",
                      formula.property->name));
    return ring;
  }

  StreetsRule rule_;
  Arena arena_;
  Kernel kernel_;
};

DrawnRoad drawn_street(const Street& street, StreetsRule town) {
  constexpr double tolerance = 0.12;  // metres; the corners are rounded again later
  std::vector<Vec3> line;
  for (const Vec2& point : street.line)
    line.push_back(raised((point * 1000).array().round() / 1000, 0));
  DrawnRoad road;
  for (const std::size_t kept : simplify(line, tolerance)) road.points.push_back(line[kept]);
  road.id = fmt::format("{} {}", town->name, id_by_place(road));

  road.location = town->location;
  return road;
}

/// Cuts a path off where it first meets a drawn road at ground level.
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
void add_link(const std::array<Vec2, 2>& ends, StreetsRule town, RoadRule preset,
              const TownDesign& design, RoadSources& roads, Diagnostics& warnings) {
  constexpr double bridge_cost = 8;
  DrawnRoad road;
  road.id = town->name + " approach";
  road.location = town->location;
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
  warnings.push_back(warning(town->location, "no way leads from this town to the drawn roads",
                             "draw a road into it"));
}

}  // namespace

void add_town(Job& job, StreetsRule rule, const Land* land, RoadSources& roads,
              std::vector<FieldMark>& marks) {
  TownReader reader(job, rule);
  TownDesign design{.limits = reader.limits(land),
                    .key = mix_keys(hash_text(rule->identity), job.options.seed)};
  const Box2 bounds = design.limits.bounds();
  const auto tiers = reader.tiers(bounds, roads);
  for (const auto& [tier, preset] : tiers) design.tiers.push_back(tier);
  const StreetField field(reader.field(roads), bounds, design.limits.land);
  for (const RoadSource& source : roads.all()) {
    if (source.drawn.layer == 0) design.roads.push_back(line_of(source.drawn));
  }
  if (const auto* edits = reader.get(rule.edits())) {
    RoadFile file = read_roads(job, *edits, rule.edits().location());
    if (!file.crs.empty())
      throw Error(rule.edits().location(), "a town's `edits` are a road file in map metres");
    for (DrawnRoad& road : file.roads) {
      check(road);
      (road.is_removed ? design.removed : design.pinned).push_back(line_of(road));
      if (!road.is_removed) roads.add_named(std::move(road), *rule, tiers.back().second);
    }
  }

  const auto [streets, missing_link] = grow_town(design, field);
  if (streets.empty()) {
    throw Error(rule.area().location(), "no street fits in this area",
                "it may be too small for the spacing, too steep, under water, or all avoided");
  }
  for (const Street& street : streets)
    roads.add(drawn_street(street, rule), tiers[street.tier].second);

  if (missing_link && reader.get(rule.approach()))
    add_link(*missing_link, rule, tiers.front().second, design, roads, job.warnings);

  const std::optional<MaterialRule> paint = reader.get(rule.show_field());
  if (paint || job.options.on_street_field) {
    constexpr int across = 40;
    const double step = bounds.sizes().maxCoeff() / across;
    for (int i = 0; i < across * across; ++i) {
      const int row = i / across;
      const Vec2 position = bounds.min() + Vec2(i % across + 0.5, row + 0.5) * step;
      if (!bounds.contains(position)) continue;
      const Vec2 arm = field.along(position, Vec2::UnitX()) * 0.42 * step;
      if (paint)
        marks.push_back({position, arm, {"marking", rule->name, job.materials.of(*paint)}});
      if (job.options.on_street_field)
        job.options.on_street_field(
            raised(position, land != nullptr ? land->field.height_at(position) : 0), arm);
    }
  }
}

}  // namespace wayside
