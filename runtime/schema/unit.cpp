#include "runtime/schema/unit.hpp"

#include <fmt/format.h>

namespace wayside {

std::string show(double number, Dimension dimension) {
  if (dimension == Dimension{1, 0}) return fmt::format("{:.10g}m", number);
  if (dimension == Dimension{0, 1})
    return fmt::format("{:.10g}deg", number * 180 / std::numbers::pi);
  std::string text = fmt::format("{:.10g}", number);
  const auto append = [&](int power, std::string_view unit) {
    for (int i = 0; i < std::abs(power); ++i) {
      text += fmt::format(" {} 1{}", power > 0 ? '*' : '/', unit);
    }
  };
  append(dimension.length, "m");
  append(dimension.angle, "rad");
  return text;
}

}  // namespace wayside
