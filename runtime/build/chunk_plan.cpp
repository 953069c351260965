#include "runtime/build/chunk_plan.hpp"

#include <map>

#include "runtime/terrain/tile.hpp"

namespace wayside {
namespace {

class Squares {
 public:
  Squares(const Lattice* terrain, int tiles) : terrain_(terrain) {
    if (terrain == nullptr) return;
    origin_ = terrain->origin;
    size_ = terrain->cell * Tile::cells * tiles;
    const Eigen::Vector2i last_tile =
        Eigen::Vector2i(terrain->columns - 2, terrain->rows - 2) / Tile::cells;
    last_ = last_tile / tiles;
    for (int row = 0; row <= last_tile.y(); ++row) {
      for (int column = 0; column <= last_tile.x(); ++column) {
        ChunkPlan& chunk = at(Eigen::Vector2i(column, row) / tiles);
        chunk.tiles.emplace_back(column, row);
        chunk.area = chunk.area.intersection(terrain->bounds());
      }
    }
  }

  [[nodiscard]] Eigen::Vector2i square_of(const Vec2& point) const {
    const Eigen::Vector2i square =
        (point - origin_).cwiseQuotient(size_).array().floor().cast<int>();
    return terrain_ != nullptr ? square.cwiseMax(0).cwiseMin(last_) : square;
  }

  ChunkPlan& at(const Eigen::Vector2i& square) {
    const auto corner = [&](int step) -> Vec2 {
      return origin_ + size_.cwiseProduct((square.array() + step).matrix().cast<double>());
    };
    return chunks_
        .try_emplace({square.y(), square.x()},
                     ChunkPlan{square.x(), square.y(), {corner(0), corner(1)}})
        .first->second;
  }

  ChunkPlan& around(const Vec2& point) { return at(square_of(point)); }

  std::vector<ChunkPlan> take() {
    std::vector<ChunkPlan> chunks;
    for (auto& [square, chunk] : chunks_) chunks.push_back(std::move(chunk));
    return chunks;
  }

 private:
  const Lattice* terrain_;
  Vec2 origin_ = Vec2::Zero();
  Vec2 size_ = Vec2::Constant(512);
  Eigen::Vector2i last_ = Eigen::Vector2i::Zero();
  std::map<std::pair<int, int>, ChunkPlan> chunks_;
};

/// Cuts only at the road's own stations, and not close to the stretch's ends.
void share_paving(const Stretch& stretch, const Road& road, Squares& squares) {
  Interval rest = stretch.interval;
  Eigen::Vector2i square = squares.square_of(road.at(rest.from).position);
  for (std::size_t i = road.segment_at(rest.from) + 1;
       road.stations[i].distance < rest.to - station_step; ++i) {
    const Station& station = road.stations[i];
    if (squares.square_of(station.position) == square ||
        station.distance < rest.from + station_step)
      continue;
    squares.at(square).paving.push_back({&stretch, {rest.from, station.distance}});
    square = squares.square_of(station.position);
    rest.from = station.distance;
  }
  squares.at(square).paving.push_back({&stretch, rest});
}

void share_props(const Stretch& stretch, const Road& road, Squares& squares) {
  constexpr double longest = 1000;  // metres, so that no chunk's bounds grow without end
  const auto [from, to] = stretch.interval;
  const int count = static_cast<int>(std::ceil((to - from) / longest));
  for (int i = 0; i < count; ++i) {
    const Interval part{mix(from, to, static_cast<double>(i) / count),
                        mix(from, to, (i + 1.0) / count)};
    squares.around(road.at(part.middle()).position).props.push_back({&stretch, part});
  }
}

}  // namespace

std::vector<ChunkPlan> plan_chunks(const Network& network, const Lattice* terrain, int tiles) {
  Squares squares(terrain, tiles);
  for (const Stretch& stretch : network.stretches) {
    const Road& road = network.roads[stretch.road];
    if (stretch.is_deck) {
      squares.around(road.at(stretch.interval.middle()).position).spans.push_back(&stretch);
    } else {
      share_paving(stretch, road, squares);
      share_props(stretch, road, squares);
    }
  }
  for (const Junction& junction : network.junctions)
    squares.around(xy(junction.centre)).junctions.push_back(&junction);
  return squares.take();
}

}  // namespace wayside
