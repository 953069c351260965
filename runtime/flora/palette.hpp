#pragma once

#include "runtime/geometry/colour.hpp"

namespace wayside {

/// Colour `index` of a palette whose hue steps by the golden ratio's conjugate (Ankerl, 2009).
inline Colour golden_colour(double start_hue, std::size_t index, double saturation, double value) {
  constexpr double hue_step = 0.618033988749895;
  return from_hsv(start_hue + hue_step * static_cast<double>(index + 1), saturation, value);
}

}  // namespace wayside
