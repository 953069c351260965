#include "runtime/terrain/regrid.hpp"

#include <tbb/parallel_for.h>

namespace wayside {
namespace {

constexpr double same_sample = 1e-3;  // of a cell

/// Bilinear, but a sample that is met exactly is not spoilt by a void beside it.
float height_in(const Heightfield& tile, const Vec2& cells) {
  const Vec2 nearest =
      cells.array().round().max(0).min(Eigen::Array2d(tile.columns - 1, tile.rows - 1));
  if ((cells - nearest).cwiseAbs().maxCoeff() < same_sample)
    return tile.heights[tile.index(static_cast<int>(nearest.x()), static_cast<int>(nearest.y()))];
  return static_cast<float>(tile.interpolate(cells.x(), cells.y()));
}

}  // namespace

Lattice samples_around(const Lattice& lattice, const Box2& area) {
  const Eigen::Array2d last(lattice.columns - 1, lattice.rows - 1);
  const Eigen::Array2d from =
      (lattice.in_cells(area.min()).array() + same_sample).floor().max(0).min(last - 1);
  const Eigen::Array2d to =
      (lattice.in_cells(area.max()).array() - same_sample).ceil().max(from + 1).min(last);
  const Eigen::Array2i first = from.cast<int>();
  const Eigen::Array2i count = (to - from + 1).cast<int>();
  return {lattice.position(first.x(), first.y()), lattice.cell, count.x(), count.y()};
}

Box2 bounds_of(std::span<const Heightfield> tiles) {
  Box2 bounds;
  for (const Heightfield& tile : tiles) bounds.extend(tile.bounds());
  return bounds;
}

Heightfield mosaic(std::span<const Heightfield> tiles, const Lattice& lattice) {
  Heightfield whole{lattice, std::vector(lattice.size(), std::numeric_limits<float>::quiet_NaN())};
  for (const Heightfield& tile : tiles) {
    const Box2 covered(tile.origin - tile.cell / 2, tile.bounds().max() + tile.cell / 2);
    const Lattice part = samples_around(lattice, covered);
    const Eigen::Array2i first = lattice.in_cells(part.origin).array().round().cast<int>();
    tbb::parallel_for(first.y(), first.y() + part.rows, [&](int row) {
      for (int column = first.x(); column < first.x() + part.columns; ++column) {
        const Vec2 position = lattice.position(column, row);
        float& height = whole.heights[whole.index(column, row)];
        if (std::isnan(height) && covered.contains(position))
          height = height_in(tile, tile.in_cells(position));
      }
    });
  }
  return whole;
}

void mirror(Heightfield& field, const Vec2& signs) {
  Eigen::Map<Eigen::ArrayXXf> samples(field.heights.data(), field.columns, field.rows);
  if (signs.x() < 0) samples.colwise().reverseInPlace();
  for (int row = 0; signs.y() < 0 && row < field.rows / 2; ++row)
    samples.col(row).swap(samples.col(field.rows - 1 - row));
}

Heightfield transposed(const Heightfield& field) {
  Heightfield result{{field.origin.reverse(), field.cell.reverse(), field.rows, field.columns},
                     std::vector<float>(field.size())};
  Eigen::Map<Eigen::ArrayXXf>(result.heights.data(), result.columns, result.rows) =
      Eigen::Map<const Eigen::ArrayXXf>(field.heights.data(), field.columns, field.rows)
          .transpose();
  return result;
}

Heightfield resampled(const Heightfield& field, const Lattice& lattice) {
  const Eigen::Array2i taps =
      (lattice.cell.array() / field.cell.array()).round().max(1).cast<int>();
  Heightfield result{lattice, std::vector<float>(lattice.size())};
  tbb::parallel_for(0, lattice.rows, [&](int row) {
    for (int column = 0; column < lattice.columns; ++column) {
      const Vec2 position = lattice.position(column, row);
      // At the edge, the box filter narrows on both sides. A lopsided one would shift a slope's
      // height.
      const Vec2 room = (position - field.origin).cwiseMin(field.bounds().max() - position);
      const Eigen::Array2d width = lattice.cell.cwiseMin(2 * room);
      double sum = 0;
      for (int y = 0; y < taps.y(); ++y) {
        for (int x = 0; x < taps.x(); ++x)
          sum +=
              field.height_at(position.array() +
                              width * ((Eigen::Array2d(x, y) + 0.5) / taps.cast<double>() - 0.5));
      }
      result.heights[result.index(column, row)] = static_cast<float>(sum / taps.prod());
    }
  });
  return result;
}

}  // namespace wayside
