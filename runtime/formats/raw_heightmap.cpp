#include "runtime/formats/raw_heightmap.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

int sample_at(std::string_view bytes, std::size_t index, int bits, bool is_big_endian) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  if (bits == 8) return byte(index);
  return is_big_endian ? byte(2 * index) * 256 + byte(2 * index + 1)
                       : byte(2 * index + 1) * 256 + byte(2 * index);
}

/// The side of a square of so many bytes, or 0 if there is none.
int side_of(std::size_t bytes, int bits) {
  const double samples = static_cast<double>(bytes) * 8 / bits;
  const double side = std::round(std::sqrt(samples));
  return side >= 2 && side * side == samples ? static_cast<int>(side) : 0;
}

/// Terrain read in the wrong byte order is noise from one sample to the next.
bool looks_swapped(std::string_view bytes, const RawFormat& format) {
  const std::size_t count = bytes.size() / 2;
  std::array<double, 2> roughness = {};
  double pairs = 0;
  for (std::size_t i = 1; i < count; i += count / 4001 + 1, ++pairs) {
    for (const bool is_swapped : {false, true}) {
      const bool order = format.is_big_endian != is_swapped;
      roughness[is_swapped ? 1 : 0] +=
          std::abs(sample_at(bytes, i, 16, order) - sample_at(bytes, i - 1, 16, order));
    }
  }
  return pairs > 200 && roughness[0] / pairs > 3000 && roughness[0] > 8 * roughness[1];
}

int file_row(int row, int rows, const RawFormat& format) {
  return format.is_flipped ? rows - 1 - row : row;
}

}  // namespace

Heightfield read_raw(std::string_view bytes, const RawFormat& format, std::string_view name) {
  const int side = side_of(bytes.size(), format.bits);
  if (side == 0) {
    const int other_bits = 24 - format.bits;
    throw Problem(fmt::format("{} has {} bytes, which is no square of {}-bit samples; {}", name,
                              bytes.size(), format.bits,
                              side_of(bytes.size(), other_bits) > 0
                                  ? fmt::format("it is cut short, or needs `bits = {}`", other_bits)
                                  : "it may be cut short"));
  }
  if (format.bits == 16 && looks_swapped(bytes, format)) {
    throw Problem(
        fmt::format("{} looks byte-swapped; set `big_endian = {}`", name, !format.is_big_endian));
  }
  Heightfield field{{.columns = side, .rows = side}};
  field.heights.resize(field.size());
  const double step = (format.highest - format.lowest) / format.levels();
  tbb::parallel_for(0, side, [&](int row) {
    const std::size_t first = field.index(0, file_row(row, side, format));
    for (int column = 0; column < side; ++column) {
      const int value = sample_at(bytes, first + static_cast<std::size_t>(column), format.bits,
                                  format.is_big_endian);
      field.heights[field.index(column, row)] = static_cast<float>(format.lowest + value * step);
    }
  });
  return field;
}

std::string write_raw(const Heightfield& field, const RawFormat& format) {
  const std::size_t width = format.bits == 8 ? 1 : 2;
  std::string bytes(field.size() * width, '\0');
  const double per_metre = format.levels() / (format.highest - format.lowest);
  // An untouched sample must get its own value back, though it has been a float.
  const double rounding = std::min(
      0.5, std::max(std::abs(format.lowest), std::abs(format.highest)) * 0x1p-23 * per_metre);
  tbb::parallel_for(0, field.rows, [&](int row) {
    std::size_t at = field.index(0, file_row(row, field.rows, format)) * width;
    for (int column = 0; column < field.columns; ++column, at += width) {
      const double level =
          (field.heights[field.index(column, row)] - format.lowest) * per_metre + rounding;
      const auto value = static_cast<unsigned>(std::clamp(level, 0.0, format.levels() - 1));
      if (width == 2) bytes[format.is_big_endian ? at : at + 1] = static_cast<char>(value >> 8U);
      bytes[format.is_big_endian ? at + width - 1 : at] = static_cast<char>(value & 255U);
    }
  });
  return bytes;
}

}  // namespace wayside
