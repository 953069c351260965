#include <fmt/compile.h>
#include <fmt/format.h>

#include <tbb/parallel_for.h>

#include <nlohmann/json.hpp>

#include <utility>

#include "runtime/formats/vector/road_file.hpp"
#include "runtime/geometry/polygons/polyline.hpp"
#include "runtime/roads/blocks.hpp"

namespace wayside {
namespace {

/// One record a line, so that a diff of two builds is readable.
class Writer {
 public:
  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
  }

  void put(const auto&... texts) { (text_.append(std::string_view(texts)), ...); }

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

  /// A list with one item on each line, formatted in parallel.
  template <class Items, class Write>
  void lines(const Items& items, const Write& write) {
    constexpr std::size_t batch = 64;
    std::vector<Writer> parts((items.size() + batch - 1) / batch);
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t part) {
      for (std::size_t i = part * batch; i < std::min(items.size(), (part + 1) * batch); ++i) {
        if (i % batch > 0) parts[part].text_.append(std::string_view(",\n"));
        write(parts[part], items[i]);
      }
    });
    std::size_t size = text_.size();
    for (const Writer& part : parts) size += part.text_.size() + 4;
    text_.reserve(size);
    list(parts, ",\n", [&](const Writer& part) { text_.append(part.text_); });
  }

  /// To the millimetre.
  void place(const Vec3& point) { exact((point * 1000).array().round() / 1000, true); }

  void exact(const Vec3& point, bool has_height) {
    for (int axis = 0; axis < (has_height ? 3 : 2); ++axis) {
      text_.push_back(axis == 0 ? '[' : ',');
      number(point[axis]);
    }
    text_.push_back(']');
  }

  std::string take() { return std::move(text_); }

  /// Most are whole millimetres, which are much quicker to write.
  void number(double metres) {
    const long millimetres = std::lrint(std::abs(metres) * 1000);
    if (static_cast<double>(millimetres) / 1000 != std::abs(metres)) {
      fmt::format_to(std::back_inserter(text_), FMT_COMPILE("{}"), metres);
      return;
    }
    if (metres < 0) text_.push_back('-');
    const fmt::format_int whole(millimetres / 1000);
    text_.append(whole.data(), whole.size());
    long rest = millimetres % 1000;
    if (rest > 0) text_.push_back('.');
    for (; rest > 0; rest = rest % 100 * 10) text_.push_back(static_cast<char>('0' + rest / 100));
  }

 private:
  std::string text_;
};

std::string in_quotes(const std::string& text) {
  const bool is_plain = std::ranges::all_of(
      text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  return is_plain
             ? '"' + text + '"'
             : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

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
  if (!road.is_surveyed && road.lanes) out.print(R"(,"lanes":{})", *road.lanes);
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
    out.put(R"({"road":)", in_quotes(roads[arm.road].drawn().id),
            arm.gives_way ? R"(,"gives_way":true,"at":)" : R"(,"gives_way":false,"at":)");
    out.place(roads[arm.road].at(arm.distance).point(0, 0));
    out.put("}");
  });
  out.print("}}");
}

void write_stretch(Writer& out, const Stretch& stretch, const Road& road) {
  constexpr double tolerance = 0.05;
  const std::vector<Station> stations = road.between(stretch.interval);
  std::vector<Vec3> line(stations.size());
  std::ranges::transform(stations, line.begin(), [](const Station& station) {
    return raised(station.position, station.height);
  });
  out.put(R"({"road":)", in_quotes(road.drawn().id), R"(,"width":)");
  out.number(2 * road.preset().half_width());
  out.put(R"(,"line":)");
  out.list(simplify(line, tolerance), ",", [&](std::size_t kept) { out.place(line[kept]); });
  out.put("}");
}

}  // namespace

std::string write_road_file(std::span<const RoadSource> sources, const Network& network,
                            bool with_blocks) {
  Writer out;
  out.print(R"({{"roads":)");
  out.lines(sources,
            [](Writer& line, const RoadSource& source) { write_road(line, source.drawn); });
  out.print(",\n\"junctions\":");
  out.lines(network.junctions, [&](Writer& line, const Junction& junction) {
    write_junction(line, junction, network.roads);
  });
  for (const bool is_deck : {true, false}) {
    std::vector<const Stretch*> stretches;
    for (const Stretch& stretch : network.stretches) {
      if (stretch.is_deck == is_deck) stretches.push_back(&stretch);
    }
    out.print(",\n\"{}\":", is_deck ? "spans" : "stretches");
    out.lines(stretches, [&](Writer& line, const Stretch* stretch) {
      write_stretch(line, *stretch, network.roads[stretch->road]);
    });
  }
  if (with_blocks) {
    out.print(",\n\"blocks\":");
    out.list(find_blocks(network), ",\n", [&](const std::vector<Vec3>& block) {
      out.list(block, ",", [&](const Vec3& corner) { out.place(corner); });
    });
  }
  out.print("}}\n");
  return out.take();
}

}  // namespace wayside
