#include "runtime/formats/vector/geojson.hpp"

#include <fmt/format.h>

#include <set>

#include "runtime/formats/projection.hpp"
#include "runtime/formats/vector/feature_properties.hpp"
#include "runtime/formats/vector/tag_values.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;
using Line = std::vector<Vec3>;  // A height that is not known is NaN.

std::string crs_of(const Json& root, const Source& source) {
  const Json* crs = member(root, "crs");
  if (crs == nullptr) return degrees_crs;
  const Json& properties = member_or_null(*crs, "properties");
  const Json* code = member(properties, "code");
  const std::string name = code != nullptr
                               ? "EPSG:" + text_of(code)
                               : text_of(crs->is_string() ? crs : member(properties, "name"));
  if (name.empty())
    throw Error({&source}, "this file's \"crs\" has no name",
                R"(as in {"type": "name", "properties": {"name": "EPSG:32611"}})");
  return name.ends_with("CRS84") || name.ends_with(":4326") ? degrees_crs : name;
}

/// A line that was draped over a survey takes the survey's nodata value where that has a void.
bool is_nodata(double height) {
  constexpr std::array marks = {-999.0, -999.9, -999.99, 9999.0, 32767.0, 65535.0, 99999.0};
  return height <= -9999 || height >= 1e9 || std::ranges::count(marks, height) > 0;
}

bool has_height(const Vec3& point) { return !std::isnan(point.z()); }

bool is_closed(const Line& line) { return line.size() > 2 && xy(line.front()) == xy(line.back()); }

/// A point without a height gets one from the nearest on each side that have.
void fill_heights(Line& line) {
  std::vector<double> along(line.size());
  for (std::size_t i = 1; i < line.size(); ++i)
    along[i] = along[i - 1] + xy(line[i] - line[i - 1]).norm();
  std::optional<std::size_t> last;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (!has_height(line[i])) continue;
    const std::size_t from = last.value_or(i);
    for (std::size_t gap = last ? from + 1 : 0; gap < i; ++gap) {
      const double span = along[i] - along[from];
      line[gap].z() =
          std::lerp(line[from].z(), line[i].z(), span > 0 ? (along[gap] - along[from]) / span : 0);
    }
    last = i;
  }
  for (std::size_t i = last ? *last + 1 : 0; i < line.size(); ++i)
    line[i].z() = last ? line[*last].z() : 0;
}

/// RFC 7946 cuts a line in two where it crosses the antimeridian.
bool goes_on_across_antimeridian(const Line& before, const Line& after) {
  return !before.empty() && !after.empty() && std::abs(before.back().x()) == 180 &&
         xy(after.front()) == Vec2(-before.back().x(), before.back().y());
}

struct Feature {
  Feature(const Json& json, const Json& geometry, const Location& location)
      : json(json), geometry(geometry), location(location), properties(properties_of(json)) {}

  const Json& json;
  const Json& geometry;
  Location location;
  FeatureProperties properties;
};

class FeatureReader {
 public:
  FeatureReader(const std::vector<std::string>& classes, bool has_highways, RoadFile& file,
                Tally& tally)
      : tags_(classes, tally), has_highways_(has_highways), file_(file), tally_(tally) {}

  void add(const Feature& feature, std::size_t number) {
    const std::string type = text_of(member(feature.geometry, "type"));
    if (type.ends_with("Point")) return;
    const FeatureProperties& properties = feature.properties;
    DrawnRoad road = named_road(feature, number);
    if (road.preset.empty() && is_no_road(properties)) {
      if (type.ends_with("LineString")) {
        warn(road, "lines are no roads", "is left out, since it has no `highway`",
             "a map's other lines are rivers, railways and the like; to build one, give it a "
             "`preset`");
      }
      return;
    }
    if (properties.is_cut_short) {
      warn(road, "lines have lost tags", "has `other_tags` that are cut short or malformed",
           "a shapefile keeps only 254 characters of them; convert the map straight to GeoJSON");
    }
    if (const std::string heights = plain_value(properties.heights);
        is_among(heights, {"keep", "design"})) {
      road.keeps_heights = heights == "keep";
    } else if (!heights.empty()) {
      warn(road, "values of `heights` are not understood",
           fmt::format(R"(has the `heights` "{:.80}", which is not understood)", heights),
           R"(it is passed over; give "keep" or "design")");
    }
    const std::optional<TaggedRoad> tagged = tags_.read(std::move(road), properties.tags);
    file_.tunnels = tags_.tunnels();
    if (!tagged) return;
    std::vector<Line> lines;
    gather(feature.geometry, tagged->road, lines);
    // `osmium export` writes a closed way as a line, and again as a polygon.
    const Json& given = member_or_null(feature.json, "properties");
    if (std::ranges::any_of(lines, is_closed)) rings_.insert(given);
    const bool is_area = type.ends_with("Polygon") &&
                         (rings_.contains(given) || (has_highways_ && tagged->road.preset.empty()));
    if (lines.empty() && !is_area) {
      warn(tagged->road, "features are no lines",
           fmt::format("is left out, since its geometry is {:.40}",
                       type.empty() ? "null" : "a " + type),
           "a road is a LineString or a MultiLineString");
    }
    const bool may_be_twice = properties.is_graph_edge && tagged->road.is_one_way != true;
    for (Line& line : lines) {
      if (!may_be_twice || !is_way_back(line)) add_line(std::move(line), *tagged);
    }
  }

 private:
  static DrawnRoad named_road(const Feature& feature, std::size_t number) {
    DrawnRoad road;
    road.location = feature.location;
    road.id = text_of(member(feature.json, "id"));
    const FeatureProperties& properties = feature.properties;
    for (const std::string* name : {&properties.id, &properties.osm_id, &properties.name}) {
      if (road.id.empty()) road.id = *name;
    }
    if (road.id.empty()) road.id = fmt::format("number {}", number);
    road.preset = properties.preset;
    return road;
  }

  /// A line without a `highway` may be a hand-drawn road, or a river in an export of a whole map.
  /// One sign of such an export could be a coincidence, so the line is left out only if there are
  /// two.
  [[nodiscard]] bool is_no_road(const FeatureProperties& properties) const {
    if (!values_in(properties.tags.highway).empty()) return false;
    const std::array signs = {has_highways_, properties.is_from_osm, properties.is_another_thing};
    return std::ranges::count(signs, true) >= 2;
  }

  /// OSMnx writes a two-way street once for each direction.
  bool is_way_back(const Line& line) {
    Path path;
    for (const Vec3& point : line) path.emplace_back(point.x(), point.y());
    if (edges_.contains(Path(path.rbegin(), path.rend()))) return true;
    edges_.insert(std::move(path));
    return false;
  }

  void gather(const Json& geometry, const DrawnRoad& road, std::vector<Line>& lines) {
    const std::string type = text_of(member(geometry, "type"));
    const Json& coordinates = member_or_null(geometry, "coordinates");
    if (type == "GeometryCollection") {
      for (const Json& part : member_or_null(geometry, "geometries")) gather(part, road, lines);
    } else if (type == "LineString") {
      lines.push_back(line_in(coordinates, road));
    } else if (type == "MultiLineString") {
      for (const Json& part : coordinates) {
        Line line = line_in(part, road);
        if (!lines.empty() && goes_on_across_antimeridian(lines.back(), line) &&
            file_.crs == degrees_crs) {
          lines.back().insert(lines.back().end(), line.begin() + 1, line.end());
        } else {
          lines.push_back(std::move(line));
        }
      }
    }
  }

  Line line_in(const Json& positions, const DrawnRoad& road) {
    Line line;
    std::size_t heights = 0;
    bool has_nodata = false;
    for (const Json& at : positions) {
      if (!at.is_array() || at.size() < 2 || !at[0].is_number() || !at[1].is_number()) {
        throw Error(road.location,
                    fmt::format(R"(road "{}" has a point {} that is not a list of plain numbers)",
                                road.id, line.size() + 1));
      }
      Vec3& point = line.emplace_back(at[0].get<double>(), at[1].get<double>(), std::nan(""));
      if (at.size() == 2 || at[2].is_null()) continue;
      if (at[2].is_number() && !is_nodata(at[2].get<double>())) {
        point.z() = at[2].get<double>();
        ++heights;
      } else {
        has_nodata = true;
      }
    }
    if (has_nodata || (heights > 0 && heights < line.size())) {
      warn(road, "roads lack heights",
           "has a height that is missing, or a mark for none such as -9999",
           "it is taken from the road's other heights, or designed if there are none");
    }
    return line;
  }

  void add_line(Line line, const TaggedRoad& tagged) {
    if (line.size() < 2) {
      warn(tagged.road, "lines have fewer than 2 points",
           "has a line of fewer than 2 points, which is left out");
      return;
    }
    if (!std::ranges::all_of(line, has_height)) fill_heights(line);
    DrawnRoad& road = file_.roads.emplace_back(tagged.along(std::move(line)));
    // Tools write a height of 0 where they know none.
    road.has_heights =
        std::ranges::any_of(road.points, [](const Vec3& point) { return point.z() != 0; });
  }

  void warn(const DrawnRoad& road, const std::string& kind, std::string_view what,
            std::string hint = {}) {
    tally_.add(kind, road.location, fmt::format(R"(feature "{}" {})", road.id, what),
               std::move(hint));
  }

  using Path = std::vector<std::pair<double, double>>;

  TagReader tags_;
  bool has_highways_;  ///< Whether any feature of the file has one.
  RoadFile& file_;
  Tally& tally_;
  std::set<Path> edges_;
  std::set<Json> rings_;  ///< The properties of the closed lines.
};

std::vector<Feature> features_in(const LocatedJson& json, const Source& source) {
  std::vector<Feature> features;
  const Json* list = member(json.root, "features");
  if (list == nullptr) {
    const Json* geometry = member(json.root, "geometry");
    features.emplace_back(json.root, geometry != nullptr ? *geometry : json.root,
                          Location{&source});
    return features;
  }
  const std::vector<Location>& starts = json.starts.at("features");
  if (!list->is_array() || list->size() != starts.size())
    throw Error({&source}, "a FeatureCollection has a list of \"features\", each an object");
  features.reserve(starts.size());
  for (const Json& feature : *list)
    features.emplace_back(feature, member_or_null(feature, "geometry"), starts[features.size()]);
  return features;
}

}  // namespace

RoadFile read_geojson(const LocatedJson& json, const Source& source,
                      const std::vector<std::string>& classes, Tally& tally) {
  for (const Json* holder : {&json.root, &member_or_null(json.root, "properties")}) {
    if (member_or_null(*holder, "exceededTransferLimit") == true) {
      throw Error({&source},
                  R"(this is only part of a map, since its server said "exceededTransferLimit")",
                  "download it again in pages, as ogr2ogr does");
    }
  }
  RoadFile file{.crs = crs_of(json.root, source)};
  const std::vector<Feature> features = features_in(json, source);
  const bool has_highways = std::ranges::any_of(
      features, [](const Feature& feature) { return !feature.properties.tags.highway.empty(); });
  FeatureReader reader(classes, has_highways, file, tally);
  for (std::size_t i = 0; i < features.size(); ++i) reader.add(features[i], i + 1);
  return file;
}

}  // namespace wayside
