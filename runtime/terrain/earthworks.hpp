#pragma once

#include <memory>

#include "runtime/geometry/box_tree.hpp"
#include "runtime/geometry/ground.hpp"
#include "runtime/geometry/heightfield.hpp"
#include "runtime/terrain/pad.hpp"

namespace wayside {

/// A rectangle of shaped samples. It may reach past the terrain, where the edge is repeated.
struct Patch : Heightfield {
  std::vector<float> under = {};  ///< The least height of a pad over each sample.
};

inline Lattice refined(const Lattice& lattice, int parts) {
  return {lattice.origin, lattice.cell / parts, (lattice.columns - 1) * parts + 1,
          (lattice.rows - 1) * parts + 1};
}

/// How much of the world the shaped ground of an area can depend on.
struct DependencyBounds {
  Box2 heights = {};  ///< Where the shaped heights may be asked for.
  Box2 paving = {};   ///< Where the pads lie that they and other questions depend on.
  Box2 land = {};     ///< Where the unshaped heights do.
};

/// The terrain with cuttings and embankments. A sample is made of the least of the ceilings and the
/// greatest of the floors that reach it, so patches agree where they meet, in any order. One road's
/// bank never takes the ground from under another. A bank's foot and brow are rounded over a cell,
/// or they would show the grid as teeth.
class Earthworks final : public Ground {
 public:
  /// How far the terrain lies under the paving, and how much of that its mesh may use up.
  static constexpr double depth = 0.14;
  static constexpr float tolerance_near_paving = 0.1F;

  static constexpr double longest_bank = 80;

  /// Each cell of `land` is split `refinement` times each way. No land is level ground at 0.
  Earthworks(const Heightfield* land, int refinement, double tolerance, std::span<const Pad> pads);

  static DependencyBounds bounds_for(const Box2& area, const Heightfield* land, int refinement);
  /// The same earthworks, which set a flag when a question reaches beyond the bounds.
  [[nodiscard]] Earthworks within(const DependencyBounds& bounds, bool& has_strayed) const;

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }

  [[nodiscard]] bool has_land() const { return land_ != nullptr; }
  /// How far beside a pad the terrain is kept down, even under another road.
  [[nodiscard]] double widest_shelf() const {
    return has_land() ? std::min(1.5 * lattice_.cell.norm(), 12.0) : 0;
  }
  /// The gap between two roads that their shelves can leave no room in for a bank.
  [[nodiscard]] double widest_cliff() const { return 2 * widest_shelf(); }
  void find_pads(const Box2& area, std::vector<const Pad*>& found) const {
    check_paving(area);
    found.clear();
    index_->paved.each_in(area, [&](std::uint32_t index) { found.push_back(&pads_[index]); });
  }
  [[nodiscard]] int refinement() const { return refinement_; }
  /// The land's height at a sample of the lattice, before it is shaped.
  [[nodiscard]] float unshaped(int column, int row) const;
  /// Whether an area may be shaped, or have something of a road's standing on it.
  [[nodiscard]] bool is_near_road(const Box2& area) const;

  /// Fills a patch of `columns` x `rows` samples that starts at a sample of the lattice.
  void shape(int first_column, int first_row, int columns, int rows, Patch& patch) const;

  [[nodiscard]] double height_at(const Vec2& point) const override;
  [[nodiscard]] double tolerance() const override { return tolerance_; }
  [[nodiscard]] double distance_to_road_below(const Vec3& point, double reach) const override;

  /// From a point on the ground to the nearest paving or sidewalk, or `bound` if none is nearer.
  [[nodiscard]] double distance_to_road(const Vec3& point, double bound) const;

 private:
  /// The pads by place. Copies share it.
  struct Index {
    BoxTree paved;
    // The pads that may change the terrain, and how far each reaches.
    std::vector<const Pad*> shaping_pads;
    std::vector<Box2> reaches;
    BoxTree shaping;
  };

  void check_heights(const Box2& area) const;
  void check_paving(const Box2& area) const {
    if (has_strayed_ != nullptr && !bounds_.paving.contains(area)) *has_strayed_ = true;
  }
  [[nodiscard]] float land_at(int column, int row) const {
    const double per_sample = 1.0 / refinement_;
    return static_cast<float>(land_->interpolate(column * per_sample, row * per_sample));
  }
  [[nodiscard]] Vec2 level_half_size(const Pad& pad) const;
  [[nodiscard]] double reach_of(const Pad& pad) const;
  [[nodiscard]] bool is_clear_of_land(const Pad& pad, const Box2& area) const;
  void find_shaping_pads(Index& index) const;
  template <class Distance>
  double nearest_pad(const Vec2& point, double bound, const Distance& distance) const;
  struct Demands;
  void apply(std::uint32_t index, Demands& demands) const;

  const Heightfield* land_;
  int refinement_;
  double tolerance_;
  Lattice lattice_;
  std::span<const Pad> pads_;
  std::shared_ptr<const Index> index_;
  DependencyBounds bounds_;
  bool* has_strayed_ = nullptr;
};

}  // namespace wayside
