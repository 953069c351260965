#include <fmt/compile.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <utility>

#include "runtime/formats/road_file.hpp"
#include "runtime/geometry/polyline.hpp"
#include "runtime/roads/blocks.hpp"

namespace wayside {
namespace {

/// One record a line, so that a diff of two builds is readable.
class Writer {
 public:
  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(fmt::appender(text_), format, std::forward<Arguments>(arguments)...);
  }

  template <class Items, class Write>
  void list(const Items& items, std::string_view separator, const Write& write) {
    text_.push_back('[');
    std::string_view before = separator.substr(1);
    for (const auto& item : items) {
      text_.append(std::exchange(before, separator));
      write(item);
    }
    text_.push_back(']');
  }

  /// To the millimetre.
  void place(const Vec3& point) {
    const Vec3 rounded = (point * 1000).array().round() / 1000;
    exact(rounded, true);
  }

  void exact(const Vec3& point, bool has_height) {
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("[{},{}"), point.x(), point.y());
    if (has_height) fmt::format_to(fmt::appender(text_), FMT_COMPILE(",{}"), point.z());
    text_.push_back(']');
  }

  [[nodiscard]] std::string text() const { return fmt::to_string(text_); }

 private:
  fmt::memory_buffer text_;
};

std::string in_quotes(const std::string& text) { return nlohmann::json(text).dump(); }

void write_survey(Writer& out, const DrawnRoad& road) {
  out.print(R"(,"survey":{{"joins":"{}","bridge":{})", road.joins_at_points ? "points" : "anywhere",
            road.is_bridge);
  if (road.lanes) out.print(R"(,"lanes":{})", *road.lanes);
  if (road.is_one_way) out.print(R"(,"one_way":{})", *road.is_one_way);
  out.print("}}");
}

void write_road(Writer& out, const DrawnRoad& road) {
  out.print(R"({{"id":{})", in_quotes(road.id));
  if (!road.preset.empty()) out.print(R"(,"preset":{})", in_quotes(road.preset));
  if (road.width) out.print(R"(,"width":{})", *road.width);
  if (road.is_surveyed) write_survey(out, road);
  out.print(R"(,"curve":"{}","heights":"{}","layer":{},"points":)",
            road.is_bezier ? "bezier" : "polyline", road.keeps() ? "keep" : "design", road.layer);
  out.list(road.points, ",", [&](const Vec3& point) { out.exact(point, road.has_heights); });
  out.print("}}");
}

void write_junction(Writer& out, const Junction& junction, std::span<const Road> roads) {
  out.print(R"({{"centre":)");
  out.place(junction.centre);
  out.print(R"(,"on_deck":{},"arms":)", junction.is_deck);
  out.list(junction.arms, ",", [&](const Arm& arm) {
    out.print(R"({{"road":{},"gives_way":{},"at":)", in_quotes(roads[arm.road].drawn().id),
              arm.gives_way);
    out.place(roads[arm.road].at(arm.distance).point(0, 0));
    out.print("}}");
  });
  out.print("}}");
}

void write_stretch(Writer& out, const Stretch& stretch, const Road& road) {
  constexpr double tolerance = 0.05;
  std::vector<Vec3> line;
  for (const Station& station : road.between(stretch.interval)) line.push_back(station.point(0, 0));
  out.print(R"({{"road":{},"width":{},"line":)", in_quotes(road.drawn().id),
            2 * road.preset().half_width());
  out.list(simplify(line, tolerance), ",", [&](std::size_t kept) { out.place(line[kept]); });
  out.print("}}");
}

}  // namespace

std::string write_road_file(std::span<const RoadSource> sources, const Network& network,
                            bool with_blocks) {
  Writer out;
  out.print(R"({{"roads":)");
  out.list(sources, ",\n", [&](const RoadSource& source) { write_road(out, source.drawn); });
  out.print(",\n\"junctions\":");
  out.list(network.junctions, ",\n",
           [&](const Junction& junction) { write_junction(out, junction, network.roads); });
  for (const bool is_deck : {true, false}) {
    std::vector<Stretch> stretches;
    std::ranges::copy_if(network.stretches, std::back_inserter(stretches),
                         [&](const Stretch& stretch) { return stretch.is_deck == is_deck; });
    out.print(",\n\"{}\":", is_deck ? "spans" : "stretches");
    out.list(stretches, ",\n", [&](const Stretch& stretch) {
      write_stretch(out, stretch, network.roads[stretch.road]);
    });
  }
  if (with_blocks) {
    out.print(",\n\"blocks\":");
    out.list(find_blocks(network), ",\n", [&](const std::vector<Vec3>& block) {
      out.list(block, ",", [&](const Vec3& corner) { out.place(corner); });
    });
  }
  out.print("}}\n");
  return out.text();
}

}  // namespace wayside
