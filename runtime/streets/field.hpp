#pragma once

// The directions of a town's streets, after Chen, Esch, Wonka, Müller and Zhang, "Interactive
// Procedural Street Modeling" (2008). Their tensors double an angle; these quadruple it, so that a
// street and its cross street are one value, and a grid never cancels contours that lie across it.

#include "runtime/geometry/box_tree.hpp"
#include "runtime/geometry/heightfield.hpp"

namespace wayside {

using Polyline = std::vector<Vec2>;

/// A rectangle of straight streets, or a disc of rings and spokes. Lengths are in metres.
struct Pattern {
  Vec2 centre;
  Vec2 half_size;  ///< For a disc, both are its radius.
  double angle;
  double falloff;
  double influence;
  bool is_radial;
};

struct FieldDesign {
  double terrain_scale = 0;  ///< Smaller features of the land do not turn a street.
  std::vector<Pattern> patterns = {};
  std::vector<Polyline> followed = {};
  double follow_reach = 0;
};

class StreetField {
 public:
  /// If `land` is null, the ground is level.
  StreetField(FieldDesign design, const Box2& bounds, const Heightfield* land);

  /// Of the four directions at a point, the one nearest to `heading`.
  [[nodiscard]] Vec2 along(const Vec2& point, const Vec2& heading) const;

 private:
  void add_land(const Heightfield& land);
  void add_followed();
  [[nodiscard]] Vec2 tensor_at(const Vec2& point) const;

  FieldDesign design_;
  std::vector<Vec2> axes_;  ///< Of each pattern.
  Lattice lattice_;
  std::vector<Vec2> tensors_;  ///< Of the land and the followed roads.
};

}  // namespace wayside
