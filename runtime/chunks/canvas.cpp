#include "runtime/chunks/canvas.hpp"

namespace wayside {

Canvas::Canvas(const Job& job, Scratch& scratch, std::string name, const Vec3& origin)
    : job_(job), scratch_(scratch), parts_(job, scratch) {
  scratch.chunk.reset(std::move(name), origin);
  scratch.meshes.reset(origin);
}

const Earthworks& Canvas::earthworks(const GroundExcerpt& ground) {
  return earthworks_.emplace_back(ground.earthworks(has_strayed_));
}

Tile& Canvas::tile(const GroundExcerpt& ground, const Eigen::Vector2i& place, double tolerance) {
  if (const LatestTile wanted{ground.surface(), place, tolerance}; latest_ != wanted) {
    under_tiles_ = &earthworks(ground);
    scratch_.tile.shape(*under_tiles_, place.x(), place.y());
    scratch_.tile.simplify(tolerance);
    latest_ = wanted;
  }
  return scratch_.tile;
}

const Tile* Canvas::latest_tile(std::size_t surface) const {
  return latest_ && latest_->surface == surface ? &scratch_.tile : nullptr;
}

bool Canvas::finish() {
  parts_.finish(under_tiles_);
  return !has_strayed_;
}

}  // namespace wayside
