#include <fmt/format.h>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/vector/geojson.hpp"
#include "runtime/formats/vector/overpass_json.hpp"
#include "runtime/formats/vector/tag_values.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;

/// Whether a key is a map's tag or a preset's property. Its writer expected it to have an effect,
/// so it is worth a warning.
bool describes_road(std::string_view key) {
  constexpr std::array keys = {"banking", "bridge",      "crown",      "drive_on", "find_path",
                               "highway", "kerb_radius", "lane_width", "lanes",    "markings",
                               "max_cut", "max_fill",    "max_grade",  "median",   "one_way",
                               "oneway",  "priority",    "shoulder",   "sidewalk", "surface",
                               "survey",  "tunnel"};
  return is_among(key, keys);
}

class RoadReader {
 public:
  RoadReader(const Json& json, DrawnRoad& road) : json_(json), road_(road) {}

  void read(std::size_t place, Tally& tally) {
    road_.id = field("id") == nullptr ? fmt::format("number {}", place) : text_of(field("id"));
    if (const Json* preset = field("preset")) {
      if (!preset->is_string()) refuse("needs the name of a road rule as its \"preset\"");
      road_.preset = preset->get<std::string>();
    }
    road_.is_bezier = is_second("curve", "polyline", "bezier").value_or(false);
    road_.keeps_heights = is_second("heights", "design", "keep");
    road_.width = number("width");
    road_.is_removed = truth("removed").value_or(false);
    road_.layer = whole("layer", -100, 100).value_or(0);
    if (const Json* survey = field("survey"); survey != nullptr && survey->contains("joins"))
      RoadReader(*survey, road_).read_survey();
    if (const std::optional<int> count = lanes()) road_.lanes = count;
    warn_of_unread_keys(tally);

    const Json* points = field("points");
    if (points == nullptr || !points->is_array()) refuse("has no list of \"points\"");
    for (const Json& point : *points) add_point(point);
    if (field("id") == nullptr && road_.points.size() > 1) road_.id = id_by_place(road_);
  }

 private:
  void read_survey() {
    road_.is_surveyed = true;
    road_.joins_at_points = is_second("joins", "anywhere", "points").value_or(false);
    road_.is_bridge = truth("bridge").value_or(false);
    road_.lanes = whole("lanes", 1, DrawnRoad::most_lanes);
    road_.is_one_way = truth("one_way");
  }
  [[noreturn]] void refuse(std::string_view why) const {
    throw Error(road_.location, fmt::format("road \"{}\" {}", road_.id, why));
  }

  [[nodiscard]] const Json* field(const char* key) const { return member(json_, key); }

  [[nodiscard]] std::optional<int> lanes() const {
    return whole_in(text_of(field("lanes")), 1, DrawnRoad::most_lanes);
  }

  [[nodiscard]] std::optional<bool> truth(const char* key) const {
    const Json* value = field(key);
    if (value == nullptr) return std::nullopt;
    if (!value->is_boolean()) refuse(fmt::format("needs true or false as its \"{}\"", key));
    return value->get<bool>();
  }

  [[nodiscard]] std::optional<int> whole(const char* key, int least, int most) const {
    const std::optional<double> value = number(key);
    if (value && (*value != std::round(*value) || *value < least || *value > most))
      refuse(fmt::format("needs a whole number from {} to {} as its \"{}\"", least, most, key));
    return value;
  }

  [[nodiscard]] std::optional<double> number(const char* key) const {
    const Json* value = field(key);
    if (value == nullptr) return std::nullopt;
    if (!value->is_number()) refuse(fmt::format("needs a plain number as its \"{}\"", key));
    return value->get<double>();
  }

  [[nodiscard]] std::optional<bool> is_second(const char* key, const char* first,
                                              const char* second) const {
    const Json* value = field(key);
    if (value == nullptr) return std::nullopt;
    if (*value != first && *value != second)
      refuse(fmt::format(R"(needs "{}" or "{}" as its "{}")", first, second, key));
    return *value == second;
  }

  void add_point(const Json& point) {
    const std::size_t number = road_.points.size() + 1;
    const bool is_unity = point.is_object() && point.contains("x") && point.contains("z");
    const bool has_height = is_unity ? point.contains("y") : point.size() == 3;
    const auto coordinate = [&](std::size_t index, const char* unity_key) {
      const bool has_form = is_unity || (point.is_array() && (point.size() == 2 || has_height));
      if (!has_form || !(is_unity ? point[unity_key] : point[index]).is_number()) {
        refuse(fmt::format(
            R"(has a point {} that is not [east, north], [east, north, up] or {{"x", "y", "z"}} in plain numbers)",
            number));
      }
      return (is_unity ? point[unity_key] : point[index]).get<double>();
    };
    road_.points.emplace_back(coordinate(0, "x"), coordinate(1, "z"),
                              has_height ? coordinate(2, "y") : 0);
    if (number > 1 && has_height != road_.has_heights)
      refuse(fmt::format("has heights on some points only; see point {}", number));
    road_.has_heights = has_height;
  }

  void warn_of_unread_keys(Tally& tally) const {
    static const std::vector<std::string> known = {"id",    "preset", "points",  "curve", "heights",
                                                   "width", "layer",  "removed", "lanes"};
    for (const auto& [key, value] : json_.items()) {
      const bool is_read = key == "survey"  ? road_.is_surveyed
                           : key == "lanes" ? lanes().has_value()
                                            : std::ranges::count(known, key) > 0;
      if (is_read || value.is_null()) continue;
      std::vector<std::string> lacking;
      std::ranges::copy_if(known, std::back_inserter(lacking),
                           [&](const std::string& name) { return !json_.contains(name); });
      const std::string lower = lower_case(key);
      std::string hint = suggest(lower, lacking);
      if (std::ranges::count(known, lower) > 0) {
        hint = lower == key ? fmt::format("give a whole number from 1 to {}", DrawnRoad::most_lanes)
                            : fmt::format("did you mean `{}`?", lower);
      } else if (describes_road(lower)) {
        hint = R"(what a road is like is set in the rule that its "preset" names)";
      }
      if (hint.empty()) continue;
      tally.add(fmt::format(R"(roads have "{}")", key), road_.location,
                fmt::format(R"(road "{}" has a key "{}", which means nothing)", road_.id, key),
                hint);
    }
  }

  const Json& json_;
  DrawnRoad& road_;
};

}  // namespace

RoadFile read_road_file(const Source& source, const std::vector<std::string>& classes,
                        Diagnostics& warnings) {
  const LocatedJson json(source);
  Tally tally(warnings);
  for (const auto& [key, location] : json.repeated_keys) {
    tally.add("keys are given twice", location,
              fmt::format(R"(the key "{:.80}" is given twice)", key),
              "the last value counts, except that two lists of roads are both read");
  }
  const Json* roads = member(json.root, "roads");
  if (roads == nullptr && json.root.contains("elements"))
    return read_overpass_json(json, source, classes, tally);
  if (roads == nullptr && json.root.contains("type"))
    return read_geojson(json, source, classes, tally);
  if (roads == nullptr || !roads->is_array() || roads->size() != json.starts.at("roads").size()) {
    throw Error(
        {&source}, "a road file is an object with a list of \"roads\", each an object",
        R"(as in {"roads": [{"id": "main", "preset": "Rural", "points": [[0, 0], [100, 20]]}]})");
  }
  RoadFile file;
  for (const Location& start : json.starts.at("roads")) {
    const Json& given = (*roads)[file.roads.size()];
    DrawnRoad& road = file.roads.emplace_back();
    road.location = start;
    RoadReader(given, road).read(file.roads.size(), tally);
  }
  return file;
}

}  // namespace wayside
