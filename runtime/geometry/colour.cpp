#include "runtime/geometry/colour.hpp"

#include <algorithm>
#include <cmath>

namespace wayside {
namespace {

Colour from_bytes(const std::array<double, 3>& bytes) {
  std::uint32_t rgb = 0;
  for (const double byte : bytes)
    rgb = rgb << 8U | static_cast<std::uint32_t>(std::clamp(byte, 0.0, 255.0));
  return static_cast<Colour>(rgb);
}

}  // namespace

LinearRgb to_linear(Colour colour) {
  static const std::array<float, 256> decoded = [] {
    std::array<float, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
      const double value = static_cast<double>(byte) / 255;
      table[byte] = static_cast<float>(value <= 0.04045 ? value / 12.92
                                                        : std::pow((value + 0.055) / 1.055, 2.4));
    }
    return table;
  }();
  const auto rgb = static_cast<std::uint32_t>(colour);
  return {decoded[rgb >> 16U & 255U], decoded[rgb >> 8U & 255U], decoded[rgb & 255U]};
}

Colour to_colour(const LinearRgb& light) {
  const auto encoded = [](double value) {
    return 0.5 +
           255 * (value > 0.0031308 ? 1.055 * std::pow(value, 1 / 2.4) - 0.055 : 12.92 * value);
  };
  return from_bytes({encoded(light[0]), encoded(light[1]), encoded(light[2])});
}

Colour from_hsv(double hue, double saturation, double value) {
  const auto channel = [&](double offset) {
    const double sector = std::fmod(offset + (hue - std::floor(hue)) * 6, 6);
    return 256 * value * (1 - saturation * std::clamp(std::min(sector, 4 - sector), 0.0, 1.0));
  };
  return from_bytes({channel(5), channel(3), channel(1)});
}

}  // namespace wayside
