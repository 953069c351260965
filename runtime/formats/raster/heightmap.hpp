#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

// A game engine's heightmap: bare unsigned samples, whose place and range the rule must give.

inline constexpr double sample_limit = 16385.0 * 16385.0;

/// Throws an `Error` about the file `name` unless a terrain can have so many samples.
void check_dimensions(double columns, double rows, std::string_view name);

struct HeightmapFormat {
  /// Unity's `.raw` has the south row first, and the others the north row.
  enum Container : std::uint8_t { raw, r16, png };

  Container container = raw;
  int bits = 16;
  bool is_big_endian = false;
  bool is_flipped = false;  ///< The rows are not in the container's usual order.
  double lowest = 0;        ///< The height of the value 0.
  double highest = 0;       ///< The height of one more than the greatest value.

  [[nodiscard]] double levels() const { return bits == 8 ? 256 : 65536; }
  /// What a build calls the one that it writes.
  [[nodiscard]] std::string file_name() const;
};

std::optional<HeightmapFormat::Container> container_of(const std::filesystem::path& file);

/// Gives the samples; the caller places them. A PNG sets the format's `bits`. Any other file is a
/// square unless `size` is given. Throws an `Error` that calls the file `name`.
Heightfield read_heightmap(std::string_view bytes, HeightmapFormat& format,
                           const std::optional<Vec2>& size, std::string_view name);

/// Rounds down, so that no terrain rises through a road. The range must hold the heights.
std::string write_heightmap(const Heightfield& field, const HeightmapFormat& format);

}  // namespace wayside
