#include "runtime/chunks/chunk_grid.hpp"

#include "runtime/terrain/tile.hpp"

namespace wayside {

ChunkGrid::ChunkGrid(const Lattice& terrain, int tiles)
    : origin_(terrain.origin), size_(terrain.cell * Tile::cells * tiles) {
  const Eigen::Vector2i last_tile =
      Eigen::Vector2i(terrain.columns - 2, terrain.rows - 2) / Tile::cells;
  last_ = last_tile / tiles;
  for (int row = 0; row <= last_tile.y(); ++row) {
    for (int column = 0; column <= last_tile.x(); ++column) {
      Square& square = claim(Eigen::Vector2i(column, row) / tiles);
      square.tiles.emplace_back(column, row);
      square.area = square.area.intersection(terrain.bounds());
    }
  }
}

Eigen::Vector2i ChunkGrid::place_of(const Vec2& point) const {
  const Eigen::Vector2i place = (point - origin_).cwiseQuotient(size_).array().floor().cast<int>();
  return last_ ? place.cwiseMax(0).cwiseMin(*last_) : place;
}

Square& ChunkGrid::claim(const Eigen::Vector2i& place) {
  const auto corner = [&](int step) -> Vec2 {
    return origin_ + size_.cwiseProduct((place.array() + step).matrix().cast<double>());
  };
  return squares_.try_emplace({place.y(), place.x()}, Square{place, {corner(0), corner(1)}})
      .first->second;
}

std::vector<Square> ChunkGrid::squares() const {
  std::vector<Square> all;
  for (const auto& [place, square] : squares_) all.push_back(square);
  return all;
}

}  // namespace wayside
