#include "runtime/bind/roads/road_preset.hpp"

#include <fmt/format.h>

#include "runtime/geometry/random.hpp"

namespace wayside {
namespace {

/// Moves the section so that its middle lies on the road's centre line.
void read_section(Kernel& kernel, RoadRule road, Preset& preset) {
  std::vector<Vec2>& section = preset.section;
  for (const ListOf<double> pair : kernel.get(road.section())) {
    if (pair.size() != 2 || (!section.empty() && !(pair[0] >= section.back().x() + 0.02))) {
      throw Error(
          road.section().location(),
          "a road's `section` is points `[side, up]` from left to right, at least 2cm apart");
    }
    section.emplace_back(pair[0], pair[1]);
  }
  const double width = section.empty() ? 0 : section.back().x() - section.front().x();
  if (width < 0.5 || width > 200)
    throw Error(road.section().location(), "a road must be from 0.5m to 200m wide");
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

void read_markings(Kernel& kernel, RoadRule road, double stretch, const Materials& materials,
                   Preset& preset) {
  for (const MarkingRule rule : kernel.get(road.markings())) {
    Marking line{0, kernel.get(rule.width()), kernel.get(rule.dash()), kernel.get(rule.gap()),
                 materials.of(kernel.get(rule.material()))};
    const std::vector<double> shifts =
        kernel.get(rule.double_()) ? std::vector{-line.width, line.width} : std::vector{0.0};
    for (const double offset : kernel.get(rule.offsets())) {
      if (std::abs(offset) * stretch > preset.half_width()) {
        throw Error(
            rule.offsets().location(),
            fmt::format("a marking at {:g}m lies off the paving of `{}`", offset, road->name));
      }
      constexpr std::size_t line_limit = 200;
      if (preset.markings.size() + shifts.size() > line_limit)
        throw Error(rule.offsets().location(),
                    fmt::format("a road has at most {} painted lines", line_limit));
      const double room = std::max(0.0, preset.half_width() - line.width / 2);
      for (const double shift : shifts) {
        line.offset = std::clamp(offset * stretch + shift, -room, room);
        preset.markings.push_back(line);
      }
    }
  }
}

}  // namespace

bool is_second(Kernel& kernel, Formula<Text> formula, std::string_view first,
               std::string_view second) {
  const std::string_view word = kernel.get(formula).text;
  if (word != first && word != second) {
    throw Error(formula.location(),
                fmt::format(R"(`{}` must be "{}" or "{}")", formula.property->name, first, second));
  }
  return word == second;
}

std::optional<bool> is_second(Kernel& kernel, Formula<const Text*> formula, std::string_view first,
                              std::string_view second) {
  if (kernel.get(formula) == nullptr) return std::nullopt;
  return is_second(kernel, Formula<Text>{formula.rule, formula.property}, first, second);
}

void bind_road(Kernel& kernel, const DrawnRoad& road) {
  kernel.bind(Input::thing, hash_text(road.id));
  kernel.bind(Input::way_lanes, static_cast<double>(road.lanes.value_or(0)));
  kernel.bind(Input::way_one_way, road.is_one_way.value_or(false));
}

Preset read_preset(Kernel& kernel, RoadRule road, std::optional<double> width,
                   const Materials& materials) {
  const auto material = [&](Formula<MaterialRule> formula) {
    return materials.of(kernel.get(formula));
  };
  Preset preset;
  preset.name = road->name;
  read_section(kernel, road, preset);
  const double stretch = width ? *width / (2 * preset.half_width()) : 1;
  for (Vec2& corner : preset.section) corner *= stretch;
  preset.section = in_narrow_strips(preset.section);
  read_markings(kernel, road, stretch, materials, preset);

  preset.border = {kernel.get(road.sidewalk()),    kernel.get(road.kerb()),
                   kernel.get(road.verge()),       material(road.sidewalk_surface()),
                   material(road.kerb_surface()),  material(road.roadbed()),
                   material(road.retaining_wall())};
  preset.lanes = kernel.get(road.lanes());
  preset.median = std::min(kernel.get(road.median()) * stretch, 2 * preset.half_width());
  preset.kerb_radius = kernel.get(road.kerb_radius());
  preset.priority = kernel.get(road.priority());
  preset.max_grade = kernel.get(road.max_grade());
  preset.max_cut = kernel.get(road.max_cut());
  preset.max_fill = kernel.get(road.max_fill());
  preset.smoothing = kernel.get(road.smoothing());
  preset.banking = kernel.get(road.banking());
  preset.cut_slope = kernel.get(road.cut_slope());
  preset.fill_slope = kernel.get(road.fill_slope());
  preset.bridge_above = kernel.get(road.bridge_above());
  preset.deck_depth = kernel.get(road.deck_depth());
  preset.headroom = kernel.get(road.headroom());
  preset.surface = material(road.surface());
  preset.median_material = material(road.median_surface());
  preset.paint = material(road.paint());
  preset.underside = material(road.underside());
  preset.stop_lines = kernel.get(road.stop_lines());
  preset.crosswalks = kernel.get(road.crosswalks());
  preset.one_way = kernel.get(road.one_way());
  preset.drive_on_left = is_second(kernel, road.drive_on(), "right", "left");
  return preset;
}

}  // namespace wayside
