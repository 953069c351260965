#include "runtime/bind/baking.hpp"

#include <tbb/parallel_for.h>

#include "runtime/formats/raster/images.hpp"
#include "runtime/geometry/vectors.hpp"
#include "runtime/graph/kernel.hpp"

namespace wayside {
namespace {

/// A formula's value at each pixel of a tile, from the top row.
std::vector<double> sample_tile(const Program& program, std::uint64_t seed,
                                Formula<std::optional<double>> formula, std::size_t side) {
  std::vector<double> values(side * side);
  std::vector<std::exception_ptr> failures(side);
  const auto middle = [&](std::size_t pixel) {
    return (static_cast<double>(pixel) + 0.5) / static_cast<double>(side);
  };
  const auto sample_row = [&](std::size_t row) {
    try {
      Arena arena;
      Kernel kernel(program, {arena}, seed, side);
      kernel.bind_rows(Input::texel_u, middle);
      kernel.bind(Input::texel_v, middle(row));
      const Rows column = kernel.column(formula);
      for (std::size_t i = 0; i < side; ++i) values[row * side + i] = column[i].value_or(0);
    } catch (const Error&) {
      failures[row] = std::current_exception();
    }
  };
  tbb::parallel_for(std::size_t{0}, side, sample_row);
  rethrow_first(failures);
  return values;
}

std::uint8_t to_byte(double fraction) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(fraction, 0.0, 1.0) * 255));
}

}  // namespace

std::string bake_shade(const Program& program, std::uint64_t seed, MaterialRule material,
                       std::size_t side) {
  std::vector<std::uint8_t> pixels(side * side);
  std::ranges::transform(sample_tile(program, seed, material.shade(), side), pixels.begin(),
                         to_byte);
  return encode_png(pixels, static_cast<int>(side), 1);
}

std::string bake_relief(const Program& program, std::uint64_t seed, MaterialRule material,
                        std::size_t side, double tile) {
  const std::vector<double> heights = sample_tile(program, seed, material.relief(), side);
  const auto height = [&](std::size_t column, std::size_t row) {
    return heights[row % side * side + column % side];
  };
  std::vector<std::uint8_t> pixels;
  for (std::size_t row = side; row < 2 * side; ++row) {
    for (std::size_t column = side; column < 2 * side; ++column) {
      const Vec3 normal(height(column - 1, row) - height(column + 1, row),
                        height(column, row + 1) - height(column, row - 1),
                        2 * tile / static_cast<double>(side));
      for (const double share : normal.normalized()) pixels.push_back(to_byte((share + 1) / 2));
    }
  }
  return encode_png(pixels, static_cast<int>(side), 3);
}

}  // namespace wayside
