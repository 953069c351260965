#include "runtime/formats/vector/road_tags.hpp"

#include <fmt/format.h>

#include "runtime/formats/vector/tag_values.hpp"

namespace wayside {
namespace {

/// "Living Street" gives `living_street`.
std::string class_named(std::string_view highway) {
  std::string name = plain_value(highway);
  std::ranges::replace_if(
      name, [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

/// `motorway_link` gives `MotorwayLink`.
std::string preset_of(const std::string& highway) {
  std::string name;
  bool starts_word = true;
  for (const char c : highway) {
    if (c != '_')
      name += starts_word && c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    starts_word = c == '_';
  }
  return name;
}

/// Geofabrik has a class for each grade of track, such as `track_grade2`.
std::string without_grade(const std::string& name) { return name.substr(0, name.find("_grade")); }

}  // namespace

std::string* Tags::find(std::string_view key) {
  using Field = std::pair<std::string_view, std::string Tags::*>;
  static constexpr std::array<Field, 9> fields = {{{"highway", &Tags::highway},
                                                   {"area", &Tags::area},
                                                   {"tunnel", &Tags::tunnel},
                                                   {"bridge", &Tags::bridge},
                                                   {"layer", &Tags::layer},
                                                   {"lanes", &Tags::lanes},
                                                   {"width", &Tags::width},
                                                   {"oneway", &Tags::oneway},
                                                   {"junction", &Tags::junction}}};
  const auto* found = std::ranges::find(fields, key, &Field::first);
  return found != fields.end() ? &(this->*found->second) : nullptr;
}

void Tags::add(std::string_view key, std::string_view value) {
  std::string* field = find(key);
  if (field == nullptr) return;
  if (field->empty()) {
    *field = value;
  } else {
    repeated.emplace_back(key);
  }
}

bool is_known_class(std::string_view highway) {
  // `road` is not here: it is a road whose class the mapper did not know, and worth a warning.
  return is_among(
      without_grade(class_named(highway)),
      {"footway",        "path",           "steps",         "cycleway",      "pedestrian",
       "track",          "bridleway",      "corridor",      "motorway",      "trunk",
       "primary",        "secondary",      "tertiary",      "motorway_link", "trunk_link",
       "primary_link",   "secondary_link", "tertiary_link", "unclassified",  "residential",
       "living_street",  "service",        "busway",        "bus_guideway",  "raceway",
       "escape",         "via_ferrata",    "ladder",        "elevator",      "platform",
       "bus_stop",       "crossing",       "emergency_bay", "passing_place", "traffic_island",
       "turning_circle", "rest_area",      "services",      "construction",  "proposed",
       "planned",        "abandoned",      "disused",       "razed",         "no"});
}

DrawnRoad TaggedRoad::along(std::vector<Vec3> points) const {
  DrawnRoad piece = road;
  piece.points = std::move(points);
  if (is_reversed) std::ranges::reverse(piece.points);
  return piece;
}

TagReader::TagReader(const std::vector<std::string>& classes, Tally& tally) : tally_(tally) {
  for (const std::string& name : classes) presets_.emplace(class_named(name), preset_of(name));
}

std::optional<TaggedRoad> TagReader::read(DrawnRoad road, const Tags& tags) {
  for (const std::string& key : tags.repeated) {
    tally_.add("tags are given twice", road.location,
               fmt::format(R"(road "{}" has the tag `{}` twice)", road.id, key),
               "the first counts");
  }
  std::string_view highway;
  if (const std::vector<std::string> values = values_in(tags.highway); !values.empty()) {
    const auto* found = class_of(road, values);
    if (found == nullptr || truth_in(plain_value(tags.area)) == true) return std::nullopt;
    highway = found->first;
    road.joins_at_points = true;
    if (road.preset.empty()) road.preset = found->second;
  }
  if (is_structure(road, "tunnel", tags.tunnel)) {
    ++tunnels_;
    return std::nullopt;
  }
  road.is_bridge = is_structure(road, "bridge", tags.bridge);

  const auto whole = [&](std::string_view key, std::string_view text, int least, int most) {
    const std::string value = one_value(road, key, text);
    const std::optional<int> number = whole_in(value, least, most);
    if (!number && !value.empty()) {
      not_understood(
          road, key, value,
          fmt::format("it is passed over; give a whole number from {} to {}", least, most));
    }
    return number;
  };
  road.lanes = whole("lanes", tags.lanes, 1, DrawnRoad::most_lanes);
  road.layer = whole("layer", tags.layer, -100, 100).value_or(road.is_bridge ? 1 : 0);
  if (const std::string value = one_value(road, "width", tags.width); !value.empty()) {
    if (const double width = length_in(value).value_or(0); width >= 1 && width <= 60) {
      road.width = width;
    } else {
      not_understood(road, "width", value,
                     R"(it is passed over; give from 1 m to 60 m, as in 7.5, 24 ft or 12'6")");
    }
  }
  TaggedRoad tagged{std::move(road)};
  read_direction(tagged, tags, highway);
  return tagged;
}

const std::pair<const std::string, std::string>* TagReader::class_of(
    const DrawnRoad& road, const std::vector<std::string>& values) {
  for (const std::string& value : values) {
    const std::string name = class_named(value);
    auto found = presets_.find(name);
    if (found == presets_.end()) found = presets_.find(without_grade(name));
    if (found != presets_.end()) return &*found;
  }
  if (const auto unknown = std::ranges::find_if_not(values, is_known_class);
      unknown != values.end()) {
    tally_.add(
        "roads of unknown classes are left out", road.location,
        fmt::format(R"(road "{}" is left out, since its `highway` is "{:.80}")", road.id, *unknown),
        "to build it, add that to the network's `classes`, with a road rule of that name");
  }
  return nullptr;
}

std::string TagReader::one_value(const DrawnRoad& road, std::string_view key,
                                 std::string_view text) {
  const std::vector<std::string> values = values_in(text);
  if (values.size() > 1) {
    tally_.add("tags have several values", road.location,
               fmt::format(R"(road "{}" has several values of `{}`: "{:.80}")", road.id, key, text),
               "the first counts for the whole road");
  }
  return values.empty() ? "" : values.front();
}

bool TagReader::is_structure(const DrawnRoad& road, std::string_view key, std::string_view text) {
  const std::string value = one_value(road, key, text);
  if (value.empty()) return false;
  if (const std::optional<bool> truth = truth_in(value)) return *truth;
  // A map names the kind of structure in place of "yes", and the list of kinds is open.
  if (!is_among(value, {"viaduct", "aqueduct", "boardwalk", "cantilever", "covered", "movable",
                        "trestle", "low_water_crossing", "suspension", "building_passage",
                        "avalanche_protector", "culvert", "flooded"}))
    not_understood(road, key, value, R"(it is taken as "yes")");
  return true;
}

void TagReader::read_direction(TaggedRoad& tagged, const Tags& tags, std::string_view highway) {
  DrawnRoad& road = tagged.road;
  const std::string value = one_value(road, "oneway", tags.oneway);
  // Shapefiles say which end traffic leaves: the From end, the To end, or Both.
  tagged.is_reversed = is_among(value, {"-1", "-1.0", "reverse", "t", "tf"});
  if (tagged.is_reversed || is_among(value, {"f", "ft", "reversible"})) {
    road.is_one_way = true;
  } else if (is_among(value, {"b", "both", "alternating"})) {
    road.is_one_way = false;
  } else {
    road.is_one_way = truth_in(value);
  }
  if (road.is_one_way) return;
  if (!value.empty())
    not_understood(road, "oneway", value, "it is passed over; give yes, no or -1");
  if (is_among(highway, {"motorway", "motorway_link"}) ||
      is_among(plain_value(tags.junction), {"roundabout", "circular"}))
    road.is_one_way = true;
}

void TagReader::not_understood(const DrawnRoad& road, std::string_view key, std::string_view value,
                               std::string hint) {
  tally_.add(fmt::format("values of `{}` are not understood", key), road.location,
             fmt::format(R"(road "{}" has the `{}` "{:.80}", which is not understood)", road.id,
                         key, value),
             std::move(hint));
}

}  // namespace wayside
