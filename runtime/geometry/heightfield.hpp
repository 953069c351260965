#pragma once

#include <vector>

#include "runtime/geometry/vectors.hpp"

namespace wayside {

/// A regular grid of at least 2 x 2 samples. `origin` is the south-west one.
struct Lattice {
  Vec2 origin = Vec2::Zero();
  Vec2 cell = Vec2::Ones();
  int columns = 0;
  int rows = 0;

  [[nodiscard]] Vec2 position(int column, int row) const {
    return origin + cell.cwiseProduct(Vec2(column, row));
  }
  [[nodiscard]] Vec2 in_cells(const Vec2& point) const {
    return (point - origin).cwiseQuotient(cell);
  }
  [[nodiscard]] Box2 bounds() const { return {origin, position(columns - 1, rows - 1)}; }
  [[nodiscard]] std::size_t size() const { return index(0, rows); }
  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns) +
           static_cast<std::size_t>(column);
  }
};

struct Heightfield : Lattice {
  std::vector<float> heights = {};  ///< Row by row, from the south.

  /// Bilinear, and level beyond the edges. The position is in cells from the origin.
  [[nodiscard]] double interpolate(double column, double row) const {
    column = std::clamp<double>(column, 0, columns - 1);
    row = std::clamp<double>(row, 0, rows - 1);
    const int west = std::min(static_cast<int>(column), columns - 2);
    const int south = std::min(static_cast<int>(row), rows - 2);
    const auto along = [&](int at) {
      return mix<double>(heights[index(west, at)], heights[index(west + 1, at)], column - west);
    };
    return mix(along(south), along(south + 1), row - south);
  }

  [[nodiscard]] double height_at(const Vec2& point) const {
    const Vec2 at = in_cells(point);
    return interpolate(at.x(), at.y());
  }
};

}  // namespace wayside
