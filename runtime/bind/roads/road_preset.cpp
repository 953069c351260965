#include "runtime/bind/roads/road_preset.hpp"

#include <fmt/format.h>

#include "runtime/geometry/random.hpp"

namespace wayside {
namespace {

/// Centred on the centre line, and level with it there.
void read_section(Kernel& kernel, const Rule& road, Preset& preset) {
  std::vector<Vec2>& section = preset.section;
  for (const Value corner : kernel.get<List>(road, "section")) {
    const List& pair = corner.as<List>();
    if (pair.size() != 2 ||
        (!section.empty() && !(pair[0].number() >= section.back().x() + 0.02))) {
      throw Error(
          road.location_of("section"),
          "a road's `section` is points `[side, up]` from left to right, at least 2cm apart");
    }
    section.emplace_back(pair[0].number(), pair[1].number());
  }
  const double width = section.empty() ? 0 : section.back().x() - section.front().x();
  if (width < 0.5 || width > 200)
    throw Error(road.location_of("section"), "a road must be from 0.5m to 200m wide");
  const double middle = section.front().x() + width / 2;
  const Vec2 centre(middle, preset.rise_at(middle));
  for (Vec2& corner : section) corner -= centre;
}

/// A wide strip of paving would crease along its diagonals where the bank changes.
std::vector<Vec2> in_narrow_strips(const std::vector<Vec2>& section) {
  constexpr double widest = 5;  // metres
  std::vector<Vec2> narrow = {section.front()};
  for (std::size_t i = 1; i < section.size(); ++i) {
    const int strips = static_cast<int>(std::ceil((section[i].x() - section[i - 1].x()) / widest));
    for (int strip = 1; strip < strips; ++strip)
      narrow.push_back(mix(section[i - 1], section[i], static_cast<double>(strip) / strips));
    narrow.push_back(section[i]);
  }
  return narrow;
}

void read_markings(Kernel& kernel, const Rule& road, double stretch, const Materials& materials,
                   Preset& preset) {
  for (const Value value : kernel.get<List>(road, "markings")) {
    const Rule& rule = value.as<Rule>();
    const auto number = [&](std::string_view property) {
      return kernel.get<double>(rule, property);
    };
    Marking line{0, number("width"), number("dash"), number("gap"),
                 materials.of(kernel.get<const Rule*>(rule, "material"))};
    const std::vector<double> shifts =
        kernel.get<bool>(rule, "double") ? std::vector{-line.width, line.width} : std::vector{0.0};
    for (const Value offset : kernel.get<List>(rule, "offsets")) {
      if (std::abs(offset.number()) * stretch > preset.half_width()) {
        throw Error(rule.location_of("offsets"),
                    fmt::format("a marking at {:g}m lies off the paving of `{}`", offset.number(),
                                road.name));
      }
      constexpr std::size_t line_limit = 200;
      if (preset.markings.size() + shifts.size() > line_limit)
        throw Error(rule.location_of("offsets"),
                    fmt::format("a road has at most {} painted lines", line_limit));
      const double room = std::max(0.0, preset.half_width() - line.width / 2);
      for (const double shift : shifts) {
        line.offset = std::clamp(offset.number() * stretch + shift, -room, room);
        preset.markings.push_back(line);
      }
    }
  }
}

}  // namespace

std::optional<bool> is_second(Kernel& kernel, const Rule& rule, std::string_view property,
                              std::string_view first, std::string_view second) {
  const auto* word = kernel.get<const Text*>(rule, property);
  if (word == nullptr) return std::nullopt;
  if (word->text != first && word->text != second) {
    throw Error(rule.location_of(property),
                fmt::format(R"(`{}` must be "{}" or "{}")", property, first, second));
  }
  return word->text == second;
}

void bind_road(Kernel& kernel, const DrawnRoad& road) {
  kernel.bind(Input::thing, hash_text(road.id));
  kernel.bind(Input::way_lanes, static_cast<double>(road.lanes.value_or(0)));
  kernel.bind(Input::way_one_way, road.is_one_way.value_or(false));
}

Preset read_preset(Kernel& kernel, const Rule& road, std::optional<double> width,
                   const Materials& materials) {
  const auto number = [&](std::string_view property) { return kernel.get<double>(road, property); };
  const auto material = [&](std::string_view property) {
    return materials.of(kernel.get<const Rule*>(road, property));
  };
  Preset preset;
  preset.name = road.name;
  read_section(kernel, road, preset);
  const double stretch = width ? *width / (2 * preset.half_width()) : 1;
  for (Vec2& corner : preset.section) corner *= stretch;
  preset.section = in_narrow_strips(preset.section);
  read_markings(kernel, road, stretch, materials, preset);

  preset.border = {number("sidewalk"),           number("kerb"),           number("verge"),
                   material("sidewalk_surface"), material("kerb_surface"), material("roadbed"),
                   material("retaining_wall")};
  preset.lanes = kernel.get<int>(road, "lanes");
  preset.median = std::min(number("median") * stretch, 2 * preset.half_width());
  preset.kerb_radius = number("kerb_radius");
  preset.priority = number("priority");
  preset.max_grade = number("max_grade");
  preset.max_cut = number("max_cut");
  preset.max_fill = number("max_fill");
  preset.smoothing = number("smoothing");
  preset.banking = number("banking");
  preset.cut_slope = number("cut_slope");
  preset.fill_slope = number("fill_slope");
  preset.bridge_above = number("bridge_above");
  preset.deck_depth = number("deck_depth");
  preset.headroom = number("headroom");
  preset.surface = material("surface");
  preset.median_material = material("median_surface");
  preset.paint = material("paint");
  preset.underside = material("underside");
  preset.stop_lines = kernel.get<bool>(road, "stop_lines");
  preset.crosswalks = kernel.get<bool>(road, "crosswalks");
  preset.one_way = kernel.get<bool>(road, "one_way");
  preset.drive_on_left = is_second(kernel, road, "drive_on", "right", "left").value_or(false);
  return preset;
}

}  // namespace wayside
