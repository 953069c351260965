#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "runtime/geometry/heightfield.hpp"

namespace wayside {

/// The part of the map that one chunk covers.
struct Square {
  Eigen::Vector2i place = {};  ///< Its column and row.
  Box2 area = {};
  std::vector<Eigen::Vector2i> tiles = {};  ///< Of the terrain.
};

/// Divides the map into squares. Only those with terrain, or that a feature claims, become chunks.
class ChunkGrid {
 public:
  /// Squares of 512 m, without bounds.
  ChunkGrid() = default;
  /// Squares that are `tiles` of the terrain's tiles wide.
  ChunkGrid(const Lattice& terrain, int tiles);

  /// The column and row of the square that a point is in, or nearest to.
  [[nodiscard]] Eigen::Vector2i place_of(const Vec2& point) const;
  Square& claim(const Eigen::Vector2i& place);
  /// Row by row, from the south-west.
  [[nodiscard]] std::vector<Square> squares() const;

 private:
  Vec2 origin_ = Vec2::Zero();
  Vec2 size_ = Vec2::Constant(512);
  std::optional<Eigen::Vector2i> last_;
  std::map<std::pair<int, int>, Square> squares_;
};

/// A feature's planned things, sorted into the squares that will mesh them.
template <class Thing>
class BySquare {
 public:
  void add(ChunkGrid& grid, const Eigen::Vector2i& place, Thing thing) {
    grid.claim(place);
    things_[{place.x(), place.y()}].push_back(std::move(thing));
  }

  [[nodiscard]] std::span<const Thing> in(const Square& square) const {
    const auto found = things_.find({square.place.x(), square.place.y()});
    return found != things_.end() ? found->second : std::span<const Thing>();
  }

 private:
  std::map<std::pair<int, int>, std::vector<Thing>> things_;
};

}  // namespace wayside
