#pragma once

#include "runtime/chunks/ground_excerpt.hpp"
#include "runtime/chunks/part_writer.hpp"

namespace wayside {

/// What a mesher writes one chunk into. It offers nothing of the world that the inputs do not.
class Canvas {
 public:
  Canvas(const Job& job, Scratch& scratch, std::string name, const Vec3& origin);

  /// For triangles, which become one node for each label.
  MeshSet& meshes() { return scratch_.meshes; }
  /// For what a rule has made.
  PartWriter& parts() { return parts_; }
  /// For meshes that many nodes share.
  Chunk& chunk() { return scratch_.chunk; }
  std::vector<float>& heights() { return scratch_.heights; }

  Arena& arena() { return scratch_.arena; }
  Kernel kernel(Arena& arena, std::size_t rows, const Ground& ground) const {
    return job_.kernel(arena, rows, &ground);
  }

  /// They last as long as the canvas.
  const Earthworks& earthworks(const GroundExcerpt& ground);
  /// A tile of the terrain's mesh, simplified to a tolerance. The latest is kept, so features that
  /// ask for the same one in turn share the work.
  Tile& tile(const GroundExcerpt& ground, const Eigen::Vector2i& place, double tolerance);
  /// That latest tile, if there is one and it is of this surface.
  [[nodiscard]] const Tile* latest_tile(std::size_t surface) const;

  /// Completes the chunk. False if a mesher read ground that its inputs do not cover.
  bool finish();

 private:
  const Job& job_;
  Scratch& scratch_;
  PartWriter parts_;
  std::deque<Earthworks> earthworks_;
  bool has_strayed_ = false;

  struct LatestTile {
    std::size_t surface;
    Eigen::Vector2i place;
    double tolerance;

    bool operator==(const LatestTile&) const = default;
  };
  std::optional<LatestTile> latest_;
  const Earthworks* under_tiles_ = nullptr;
};

}  // namespace wayside
