#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "runtime/formats/road_file.hpp"

namespace wayside {
namespace {

using Json = nlohmann::json;

/// Parses a road file and notes where each road starts, which a plain parse forgets.
class Locator : public nlohmann::detail::json_sax_dom_parser<Json> {
 public:
  Locator(const Source& source, Json& root)
      : json_sax_dom_parser(root), source_(source), root_(root), stream_(source.text) {}

  std::vector<Location> parse() {
    Json::sax_parse(stream_, this, Json::input_format_t::json, true, true);
    return starts_;
  }

  bool start_object(std::size_t size) {
    if (enter() == road_depth && is_in_roads_) {
      starts_.push_back(at(static_cast<std::size_t>(stream_.tellg())));
      is_in_road_ = true;
    }
    return json_sax_dom_parser::start_object(size);
  }
  bool end_object() {
    if (depth_-- == road_depth) is_in_road_ = false;
    return json_sax_dom_parser::end_object();
  }
  bool start_array(std::size_t size) {
    enter();
    return json_sax_dom_parser::start_array(size);
  }
  bool end_array() {
    --depth_;
    return json_sax_dom_parser::end_array();
  }
  bool key(std::string& name) {
    if (depth_ == 1) is_in_roads_ = name == "roads";
    if (depth_ == 1 && is_in_roads_) starts_.clear();
    return json_sax_dom_parser::key(name);
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) {
    std::string_view why = error.what();
    why = why.substr(
        why.find(" - ") != std::string_view::npos ? why.find(" - ") + 3 : why.find("] ") + 2, 200);
    std::string place;
    if (!starts_.empty() && is_in_roads_ && root_["roads"].is_array() &&
        root_["roads"].back().is_object()) {
      const Json id = root_["roads"].back().value("id", Json());
      place = fmt::format(" {} road {}", is_in_road_ ? "in" : "after",
                          id.is_null() ? std::to_string(starts_.size()) : id.dump());
    }
    throw Fault(at(position), fmt::format("malformed JSON{}: {}", place, why));
  }

 private:
  static constexpr int road_depth = 3;

  int enter() {
    constexpr int depth_limit = 64;
    if (++depth_ > depth_limit)
      throw Fault(at(static_cast<std::size_t>(stream_.tellg())),
                  fmt::format("this is nested more than {} deep", depth_limit));
    return depth_;
  }

  /// The last of the first `count` bytes.
  [[nodiscard]] Location at(std::size_t count) const {
    const auto end = static_cast<std::uint32_t>(std::min(count, source_.text.size()));
    return {&source_, std::max(end, 1U) - 1, end};
  }

  const Source& source_;
  Json& root_;
  std::istringstream stream_;
  std::vector<Location> starts_;
  int depth_ = 0;
  bool is_in_roads_ = false;
  bool is_in_road_ = false;
};

class RoadReader {
 public:
  RoadReader(const Json& json, const Location& location, std::size_t number) : json_(json) {
    road_.location = location;
    const Json* id = field("id");
    road_.id = id == nullptr     ? fmt::format("number {}", number)
               : id->is_string() ? id->get<std::string>()
                                 : id->dump();
  }

  DrawnRoad read(Diagnostics& warnings) {
    warn_of_slips(warnings);
    if (const Json* preset = field("preset")) {
      if (!preset->is_string()) refuse("needs the name of a road rule as its \"preset\"");
      road_.preset = preset->get<std::string>();
    }
    road_.is_bezier = is_second("curve", "polyline", "bezier").value_or(false);
    road_.keeps_heights = is_second("heights", "design", "keep");
    road_.width = number("width");
    if (const Json* removed = field("removed")) {
      if (!removed->is_boolean()) refuse("needs true or false as its \"removed\"");
      road_.is_removed = removed->get<bool>();
    }
    const double layer = number("layer").value_or(0);
    if (layer != std::round(layer) || std::abs(layer) > 100)
      refuse("needs a whole number from -100 to 100 as its \"layer\"");
    road_.layer = static_cast<int>(layer);

    const Json* points = field("points");
    if (points == nullptr || !points->is_array()) refuse("has no list of \"points\"");
    for (const Json& point : *points) add_point(point);
    if (field("id") == nullptr && road_.points.size() > 1) road_.id = id_by_place(road_);
    return std::move(road_);
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw Fault(road_.location, fmt::format("road \"{}\" {}", road_.id, why));
  }

  [[nodiscard]] const Json* field(const char* key) const {
    const auto found = json_.find(key);
    return found == json_.end() || found->is_null() ? nullptr : &*found;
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

  void warn_of_slips(Diagnostics& warnings) const {
    static const std::vector<std::string> known = {"id",      "preset", "points", "curve",
                                                   "heights", "width",  "layer",  "removed"};
    for (const auto& [key, value] : json_.items()) {
      if (std::ranges::count(known, key) > 0) continue;
      std::vector<std::string> lacking;
      std::ranges::copy_if(known, std::back_inserter(lacking),
                           [&](const std::string& name) { return !json_.contains(name); });
      if (const std::string hint = suggest(key, lacking); !hint.empty()) {
        warnings.push_back(
            {road_.location,
             fmt::format(R"(road "{}" has a key "{}", which means nothing)", road_.id, key),
             hint,
             {},
             Severity::warning});
      }
    }
  }

  const Json& json_;
  DrawnRoad road_;
};

}  // namespace

std::vector<DrawnRoad> read_road_file(const Source& source, Diagnostics& warnings) {
  Json root;
  const std::vector<Location> starts = Locator(source, root).parse();
  if (!root.contains("roads") || !root["roads"].is_array() ||
      root["roads"].size() != starts.size()) {
    throw Fault(
        {&source}, "a road file is an object with a list of \"roads\", each an object",
        R"(as in {"roads": [{"id": "main", "preset": "Rural", "points": [[0, 0], [100, 20]]}]})");
  }
  std::vector<DrawnRoad> roads;
  for (const Json& json : root["roads"])
    roads.push_back(RoadReader(json, starts[roads.size()], roads.size() + 1).read(warnings));
  return roads;
}

}  // namespace wayside
