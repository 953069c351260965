#pragma once

#include <array>
#include <cstdint>

namespace wayside {

/// sRGB as 0xRRGGBB.
enum class Colour : std::uint32_t {};

/// Red, green and blue in linear light, as glTF's factors and vertex colours are.
using LinearRgb = std::array<float, 3>;

LinearRgb to_linear(Colour colour);
Colour to_colour(const LinearRgb& light);

/// Each byte is floor(256 x value), as in Martin Ankerl's golden-ratio palette. All in 0..1.
Colour from_hsv(double hue, double saturation, double value);

inline LinearRgb blend(const LinearRgb& a, const LinearRgb& b, float t) {
  return {a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t};
}

inline LinearRgb scaled(const LinearRgb& light, float by) {
  return {light[0] * by, light[1] * by, light[2] * by};
}

}  // namespace wayside
