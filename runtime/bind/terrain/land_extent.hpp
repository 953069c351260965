// The position, spacing and crop of a terrain's samples.
#pragma once

#include "runtime/bind/roads/road_files.hpp"

namespace wayside {

/// Throws an `Error` at `cause` if it has more samples than a terrain may.
Lattice checked_lattice(const Vec2& origin, const Vec2& cell, const Vec2& samples,
                        const Location& cause, std::string hint);

/// The frame that the rule's `crs` and `corner` give a terrain that has no coordinates of its own.
std::optional<MapFrame> stated_frame(Kernel& kernel, TerrainRule rule, const Box2& bounds);

/// The part of a lattice on the map that the rule's `crop` and `area` leave.
Lattice cropped(Kernel& kernel, TerrainRule rule, const Lattice& lattice,
                const std::optional<MapFrame>& frame, RoadFiles& roads);

/// The lattice that divides an area most nearly into the rule's `cell`.
Lattice lattice_over(Kernel& kernel, TerrainRule rule, const Box2& area);

/// Reads a property that must be `[east, north]`.
Vec2 pair_of(Kernel& kernel, Formula<ListOf<double>> formula);

/// Nothing if the property is `none`.
template <class Number>
std::optional<Vec2> pair_of(Kernel& kernel, Formula<std::optional<ListOf<Number>>> formula) {
  if (!kernel.get(formula)) return std::nullopt;
  return pair_of(kernel, Formula<ListOf<double>>{formula.rule, formula.property});
}

/// The rule's `size`, which it must have.
Vec2 required_size(Kernel& kernel, TerrainRule rule);

}  // namespace wayside
