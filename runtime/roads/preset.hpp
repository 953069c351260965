#pragma once

#include <string_view>
#include <vector>

#include "runtime/geometry/material.hpp"
#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// A painted line. Lengths here and below are in metres, and offsets positive to the right.
struct Marking {
  double offset = 0;
  double width = 0.12;
  double dash = 0;
  double gap = 0;  ///< 0 for a solid line.
  const Material* material = nullptr;
};

/// What runs beside the paving.
struct Border {
  double sidewalk = 0;
  double kerb_height = 0;
  double verge = 0;  ///< The level top of the roadbed, outside any sidewalk.
  const Material* sidewalk_material = nullptr;
  const Material* kerb_material = nullptr;
  const Material* roadbed_material = nullptr;
  const Material* wall_material = nullptr;
};

/// A road rule's values for one road. `stdlib/kinds/roads.way` explains each.
struct Preset {
  std::string_view name;
  /// The paving from left to right: offset, and height over that of the centre line.
  std::vector<Vec2> section;
  Border border;
  int lanes = 0;
  double median = 0;
  double kerb_radius = 0;
  double priority = 0;

  double max_grade = 0;
  double max_cut = 0;
  double max_fill = 0;
  double smoothing = 0;
  double banking = 0;
  double cut_slope = 1;
  double fill_slope = 1;
  double bridge_above = 0;
  double deck_depth = 0;
  double headroom = 0;

  const Material* surface = nullptr;
  const Material* median_material = nullptr;
  const Material* paint = nullptr;
  const Material* underside = nullptr;
  std::vector<Marking> markings;
  bool stop_lines = false;
  bool crosswalks = false;
  bool drive_on_left = false;
  bool one_way = false;

  [[nodiscard]] double half_width() const { return section.back().x(); }
  /// With the sidewalk.
  [[nodiscard]] double outer_half_width() const { return half_width() + border.sidewalk; }
  [[nodiscard]] double lowest_rise() const {
    return std::ranges::min(section, {}, [](const Vec2& p) { return p.y(); }).y();
  }

  /// Whether it is the same when driven the other way.
  [[nodiscard]] bool is_symmetric() const {
    return !one_way && std::ranges::all_of(section, [&](const Vec2& p) {
      return std::abs(rise_at(-p.x()) - p.y()) < 1e-6;
    });
  }

  [[nodiscard]] double rise_at(double offset) const {
    std::size_t right = 1;
    while (right + 1 < section.size() && section[right].x() < offset) ++right;
    const Vec2& a = section[right - 1];
    const Vec2& b = section[right];
    return mix(a.y(), b.y(), std::clamp((offset - a.x()) / (b.x() - a.x()), 0.0, 1.0));
  }
};

}  // namespace wayside
