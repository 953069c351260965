#pragma once

// A right-triangulated irregular network (Evans, Kirkpatrick and Townsend, 2001).

#include "runtime/geometry/mesh.hpp"
#include "runtime/terrain/earthworks.hpp"

namespace wayside {

struct TerrainColours {
  LinearRgb grass;
  LinearRgb dry_grass;
  LinearRgb rock;
};

struct GroundSample {
  double height;
  Vec2 gradient;
};

/// A square of terrain, whose triangles are split only where the tolerance needs it. Neighbouring
/// tiles keep the same samples on their border, so no cracks open. The lattice may be finer than
/// the source terrain, but the extra samples are used only near roads. The memory is reused from
/// tile to tile.
class Tile {
 public:
  static constexpr int cells = 128;

  void shape(const Earthworks& earthworks, int tile_column, int tile_row);
  /// Chooses the triangles. It comes after `shape`, and before the next two.
  void simplify(double greatest_error);
  void add_to(Mesh& mesh, const TerrainColours& colours);

  [[nodiscard]] Box2 area() const {
    return {lattice_.position(first_.x(), first_.y()),
            lattice_.position(first_.x() + size_.x(), first_.y() + size_.y())};
  }
  /// The height and slope of the simplified mesh itself, so that plants neither float nor sink.
  [[nodiscard]] GroundSample sample(const Vec2& point) const;

  /// One row of shaped heights. Valid only if the lattice is no finer than the source terrain.
  [[nodiscard]] std::span<const float> row(int number) const {
    return {&patch_.heights[in_patch({0, number})], cells + 1};
  }

 private:
  using Corner = Eigen::Vector2i;

  static std::size_t index(const Corner& at) {
    return static_cast<std::size_t>(at.y()) * (cells + 1) + static_cast<std::size_t>(at.x());
  }
  [[nodiscard]] std::size_t in_patch(const Corner& at) const {
    return patch_.index(at.x() + 1, at.y() + 1);
  }
  [[nodiscard]] float height(const Corner& at) const { return patch_.heights[in_patch(at)]; }
  [[nodiscard]] bool is_near_road(const Corner& at, int reach) const;
  void allow_errors(float tolerance);
  [[nodiscard]] bool splits(const Corner& a, const Corner& b) const;

  void add_triangles(const Corner& a, const Corner& b, const Corner& apex, Mesh& mesh);
  [[nodiscard]] Vec3 normal_at(const Corner& at) const;

  Patch patch_;  ///< One sample wider all round, for normals.
  const Earthworks* earthworks_ = nullptr;
  Lattice lattice_;
  int coarse_ = 1;  ///< Cells between the source terrain's samples.
  int stride_ = 1;  ///< Cells between the samples in use: 1 near a road, and else `coarse_`.
  Corner first_;
  Corner size_;  ///< In cells; less than `cells` at the terrain's far edges.
  /// For each sample, the error still allowed if it and its descendants are left out. A negative
  /// value means that the sample must be kept.
  std::vector<float> slack_;
  std::vector<std::uint32_t> vertex_numbers_;
};

}  // namespace wayside
