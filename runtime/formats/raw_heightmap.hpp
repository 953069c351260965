#pragma once

// Unity's `.raw`: a square of unsigned samples with no header, the south row first.

#include <string>

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

struct RawFormat {
  int bits = 16;
  bool is_big_endian = false;
  bool is_flipped = false;  ///< The north row comes first.
  double lowest = 0;        ///< The height of the value 0.
  double highest = 0;       ///< The height of one more than the greatest value.

  [[nodiscard]] double levels() const { return bits == 8 ? 256 : 65536; }
};

/// Gives the samples; the caller places them. Throws a `Problem` that calls the file `name`.
Heightfield read_raw(std::string_view bytes, const RawFormat& format, std::string_view name);

/// Rounds down, so that no terrain rises through a road. The range must hold the heights.
std::string write_raw(const Heightfield& field, const RawFormat& format);

}  // namespace wayside
