#pragma once

#include <array>
#include <numbers>
#include <string>
#include <string_view>

namespace wayside {

/// Powers of length and angle. Values are held in metres and radians.
struct Dimension {
  int length = 0;
  int angle = 0;

  bool operator==(const Dimension&) const = default;
};

struct Unit {
  std::string_view name;
  Dimension dimension;
  /// A ratio, so that `35cm` is rounded once and equals `0.35m`.
  double times = 1;
  double over = 1;
};

inline constexpr std::array<Unit, 8> units = {{
    {"mm", {1, 0}, 1, 1000},
    {"cm", {1, 0}, 1, 100},
    {"m", {1, 0}, 1, 1},
    {"km", {1, 0}, 1000, 1},
    {"ft", {1, 0}, 3048, 10000},
    {"deg", {0, 1}, std::numbers::pi, 180},
    {"rad", {0, 1}, 1, 1},
    {"%", {0, 0}, 1, 100},
}};

/// A number as a rule file would write it: `2.5m`, `30deg`, `0.2 / 1m`.
std::string show(double number, Dimension dimension);

}  // namespace wayside
