#include "runtime/formats/geojson.hpp"

#include <fmt/format.h>

#include "runtime/formats/files.hpp"
#include "runtime/formats/projection.hpp"
#include "runtime/formats/road_tags.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;

const Json& member_or_null(const Json& object, const char* key) {
  static const Json null;
  const Json* found = member(object, key);
  return found != nullptr ? *found : null;
}

std::string crs_of(const Json& root, const Source& source) {
  const Json* crs = member(root, "crs");
  if (crs == nullptr) return degrees_crs;
  const std::string name =
      text_of(crs->is_string() ? crs : member(member_or_null(*crs, "properties"), "name"));
  if (name.empty())
    throw Fault({&source}, "this file's \"crs\" has no name",
                R"(as in {"type": "name", "properties": {"name": "EPSG:32611"}})");
  return name.ends_with("CRS84") || name.ends_with(":4326") ? degrees_crs : name;
}

class FeatureReader {
 public:
  FeatureReader(const Json& feature, const Location& location, std::size_t number, RoadFile& file)
      : file_(file) {
    // Shapefiles have their keys in capitals.
    for (const auto& [key, value] : member_or_null(feature, "properties").items()) {
      if (!value.is_null()) properties_.emplace(lower_case(key), &value);
    }
    road_.location = location;
    road_.id = text_of(member(feature, "id"));
    for (const char* key : {"id", "osm_id", "name"}) {
      if (road_.id.empty()) road_.id = tags_(key);
    }
    if (road_.id.empty()) road_.id = fmt::format("number {}", number);
    road_.preset = tags_("preset");
    if (const std::string heights = tags_("heights"); heights == "keep" || heights == "design")
      road_.keeps_heights = heights == "keep";
  }

  void add(const Json& geometry, const std::vector<std::string>& classes) {
    const Json& type = member_or_null(geometry, "type");
    if (type == "GeometryCollection") {
      for (const Json& part : member_or_null(geometry, "geometries")) add(part, classes);
    }
    if ((type != "LineString" && type != "MultiLineString") || !is_wanted(tags_, classes, file_))
      return;
    const Json& coordinates = member_or_null(geometry, "coordinates");
    if (type == "LineString") return add_line(coordinates);
    for (const Json& line : coordinates) add_line(line);
  }

 private:
  void add_line(const Json& positions) {
    DrawnRoad road = road_;
    bool all_have_heights = true;
    for (const Json& at : positions) {
      const bool has_height = at.is_array() && at.size() > 2 && at[2].is_number();
      if (!at.is_array() || at.size() < 2 || !at[0].is_number() || !at[1].is_number()) {
        throw Fault(road.location,
                    fmt::format(R"(road "{}" has a point {} that is not a list of plain numbers)",
                                road.id, road.points.size() + 1));
      }
      road.points.emplace_back(at[0].get<double>(), at[1].get<double>(),
                               has_height ? at[2].get<double>() : 0);
      all_have_heights &= has_height;
    }
    // Tools write a height of 0 where they know none.
    road.has_heights = all_have_heights && std::ranges::any_of(road.points, [](const Vec3& point) {
                         return point.z() != 0;
                       });
    if (road.points.size() >= 2) add_tagged(std::move(road), tags_, file_);
  }

  RoadFile& file_;
  std::map<std::string, const Json*, std::less<>> properties_;
  Tags tags_ = [this](const char* key) {
    const auto found = properties_.find(key);
    return text_of(found != properties_.end() ? found->second : nullptr);
  };
  DrawnRoad road_;
};

}  // namespace

RoadFile read_geojson(const LocatedJson& json, const Source& source,
                      const std::vector<std::string>& classes) {
  RoadFile file{.crs = crs_of(json.root, source)};
  const Json* features = member(json.root, "features");
  if (features == nullptr) {
    const Json* geometry = member(json.root, "geometry");
    FeatureReader(json.root, {&source}, 1, file)
        .add(geometry != nullptr ? *geometry : json.root, classes);
    return file;
  }
  const std::vector<Location>& starts = json.starts.at("features");
  if (!features->is_array() || features->size() != starts.size())
    throw Fault({&source}, "a FeatureCollection has a list of \"features\", each an object");
  for (std::size_t i = 0; i < starts.size(); ++i)
    FeatureReader((*features)[i], starts[i], i + 1, file)
        .add(member_or_null((*features)[i], "geometry"), classes);
  return file;
}

}  // namespace wayside
