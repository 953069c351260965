#include "runtime/formats/road_tags.hpp"

#include <charconv>

namespace wayside {
namespace {

bool is_set(const std::string& value) {
  return !value.empty() && value != "no" && value != "false" && value != "0";
}

/// Takes the number that a text starts with, and the spaces after it.
std::optional<double> take_number(std::string& text) {
  std::ranges::replace(text, ',', '.');
  double number = 0;
  const char* first = text.data() + (text.starts_with('+') ? 1 : 0);
  const auto [end, error] = std::from_chars(first, text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.erase(0, text.find_first_not_of(' ', static_cast<std::size_t>(end - text.data())));
  return number;
}

std::optional<int> whole_in(std::string text, int least, int most) {
  const std::optional<double> number = take_number(text);
  if (!number || !(*number >= least && *number <= most)) return std::nullopt;
  return static_cast<int>(std::lround(*number));
}

/// As in `6`, `6.5 m`, `20 ft` or `12'6"`.
std::optional<double> width_in(std::string text) {
  constexpr double foot = 0.3048;
  double width = take_number(text).value_or(0);
  if (text.starts_with('\'')) {
    width = (width + take_number(text.erase(0, 1)).value_or(0) / 12) * foot;
  } else if (text.starts_with('f')) {
    width *= foot;
  } else if (text.starts_with("cm")) {
    width /= 100;
  }
  return width >= 1 && width <= 60 ? std::optional(width) : std::nullopt;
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

}  // namespace

bool is_wanted(const Tags& tags, const std::vector<std::string>& classes, RoadFile& file) {
  const std::string highway = tags("highway");
  if (!highway.empty() && (std::ranges::count(classes, highway) == 0 || tags("area") == "yes"))
    return false;
  const bool is_tunnel = is_set(tags("tunnel"));
  file.tunnels += is_tunnel ? 1 : 0;
  return !is_tunnel;
}

void add_tagged(DrawnRoad road, const Tags& tags, RoadFile& file) {
  const std::string highway = tags("highway");
  road.joins_at_points = !highway.empty();
  if (road.preset.empty()) road.preset = preset_of(highway);
  road.lanes = whole_in(tags("lanes"), 1, DrawnRoad::most_lanes);
  road.width = width_in(tags("width"));
  road.is_bridge = is_set(tags("bridge"));
  road.layer = whole_in(tags("layer"), -100, 100).value_or(road.is_bridge ? 1 : 0);

  const std::string way = tags("oneway");
  const std::string junction = tags("junction");
  if (way == "-1" || way == "reverse") std::ranges::reverse(road.points);
  if (!way.empty()) {
    road.is_one_way = is_set(way);
  } else if (highway == "motorway" || highway == "motorway_link" || junction == "roundabout" ||
             junction == "circular") {
    road.is_one_way = true;
  }
  file.roads.push_back(std::move(road));
}

}  // namespace wayside
