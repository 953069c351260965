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

/// A square of terrain, split only where the tolerance asks for it. Neighbours keep the
/// same samples on their border, and so meet. Samples between the land's own count only near roads.
/// The memory is reused from tile to tile.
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
  /// On the very triangles of the mesh.
  [[nodiscard]] GroundSample sample(const Vec2& point) const;

  /// Its shaped samples, if the lattice is the land's own.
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
  int coarse_ = 1;  ///< How far apart the land's own samples are.
  int stride_ = 1;  ///< The same, if no road is near and so no others count.
  Corner first_;
  Corner size_;  ///< In cells; less than `cells` at the terrain's far edges.
  /// How much error a sample and all below it can still take. Negative: it is needed.
  std::vector<float> slack_;
  std::vector<std::uint32_t> vertex_numbers_;
};

}  // namespace wayside
