#include "runtime/formats/raster/heightmap.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <bit>
#include <cstring>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/images.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

constexpr std::array extensions = {".raw", ".r16", ".png"};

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
bool looks_swapped(std::string_view bytes, const HeightmapFormat& format) {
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

int file_row(int row, int rows, const HeightmapFormat& format) {
  return format.is_flipped == (format.container == HeightmapFormat::raw) ? rows - 1 - row : row;
}

Lattice raw_lattice(std::size_t bytes, int bits, const std::optional<Vec2>& size,
                    std::string_view name) {
  if (size) {
    check_dimensions(size->x(), size->y(), name);
    if (size->prod() * bits != 8.0 * static_cast<double>(bytes)) {
      throw Error(fmt::format("{} has {} bytes, but {} x {} samples of {} bits take {}", name,
                              bytes, size->x(), size->y(), bits, size->prod() * bits / 8));
    }
    return {.columns = static_cast<int>(size->x()), .rows = static_cast<int>(size->y())};
  }
  const int side = side_of(bytes, bits);
  if (side == 0) {
    const int other_bits = 24 - bits;
    throw Error(fmt::format(
        "{} has {} bytes, which is no square of {}-bit samples; it is cut short, or needs `{}`",
        name, bytes, bits,
        side_of(bytes, other_bits) > 0 ? fmt::format("bits = {}", other_bits)
                                       : "samples = [east, north]"));
  }
  check_dimensions(side, side, name);
  return {.columns = side, .rows = side};
}

}  // namespace

void check_dimensions(double columns, double rows, std::string_view name) {
  const bool is_whole = columns == std::floor(columns) && rows == std::floor(rows);
  if (is_whole && columns >= 2 && rows >= 2 && columns * rows <= sample_limit) return;
  throw Error(
      fmt::format("{} claims {} x {} samples, but a terrain has from 2 x 2 to 16385 x 16385", name,
                  columns, rows));
}

std::string HeightmapFormat::file_name() const {
  return std::string("heightmap") + extensions[container];
}

std::optional<HeightmapFormat::Container> container_of(const std::filesystem::path& file) {
  const auto* found = std::ranges::find(extensions, lower_case(file.extension().string()));
  if (found == extensions.end()) return std::nullopt;
  return static_cast<HeightmapFormat::Container>(found - extensions.begin());
}

Heightfield read_heightmap(std::string_view bytes, HeightmapFormat& format,
                           const std::optional<Vec2>& size, std::string_view name) {
  Heightfield field;
  GreyImage image;
  if (format.container == HeightmapFormat::png) {
    image = decode_grey_png(bytes, name);
    check_dimensions(image.width, image.height, name);
    field = {{.columns = image.width, .rows = image.height}};
    format.bits = image.bits;
    format.is_big_endian = std::endian::native == std::endian::big;
    bytes = image.bytes;
  } else {
    field = {raw_lattice(bytes.size(), format.bits, size, name)};
    if (format.bits == 16 && looks_swapped(bytes, format))
      throw Error(
          fmt::format("{} looks byte-swapped; set `big_endian = {}`", name, !format.is_big_endian));
  }
  field.heights.resize(field.size());
  const double step = (format.highest - format.lowest) / format.levels();
  tbb::parallel_for(0, field.rows, [&](int row) {
    const std::size_t first = field.index(0, file_row(row, field.rows, format));
    for (int column = 0; column < field.columns; ++column) {
      const int value = sample_at(bytes, first + static_cast<std::size_t>(column), format.bits,
                                  format.is_big_endian);
      field.heights[field.index(column, row)] = static_cast<float>(format.lowest + value * step);
    }
  });
  return field;
}

std::string write_heightmap(const Heightfield& field, const HeightmapFormat& format) {
  const std::size_t width = format.bits == 8 ? 1 : 2;
  std::string bytes(field.size() * width, '\0');
  const double per_metre = format.levels() / (format.highest - format.lowest);
  // Allows for the rounding of floats, so that an unchanged sample is written with its original
  // value.
  const double rounding = std::min(
      0.5, std::max(std::abs(format.lowest), std::abs(format.highest)) * 0x1p-23 * per_metre);
  tbb::parallel_for(0, field.rows, [&](int row) {
    const Eigen::Map<const Eigen::ArrayXf> heights(&field.heights[field.index(0, row)],
                                                   field.columns);
    Eigen::ArrayXi values = ((heights.cast<double>() - format.lowest) * per_metre + rounding)
                                .max(0.0)
                                .min(format.levels() - 1)
                                .cast<int>();
    const auto put = [&]<class Sample>(const Eigen::Array<Sample, Eigen::Dynamic, 1>& samples) {
      std::memcpy(&bytes[field.index(0, file_row(row, field.rows, format)) * width], samples.data(),
                  field.index(0, 1) * width);
    };
    if (width == 1) return put(values.cast<std::uint8_t>().eval());
    if (format.is_big_endian != (std::endian::native == std::endian::big))
      values = values.unaryExpr([](int value) { return value % 256 * 256 + value / 256; });
    put(values.cast<std::uint16_t>().eval());
  });
  if (format.container != HeightmapFormat::png) return bytes;
  return encode_grey_png({field.columns, field.rows, format.bits, std::move(bytes)});
}

}  // namespace wayside
