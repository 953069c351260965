// Where a terrain rule says that its samples lie.
#pragma once

#include "runtime/bind/roads/road_files.hpp"

namespace wayside {

/// Throws an `Error` at `cause` if it has more samples than a terrain may.
Lattice checked_lattice(const Vec2& origin, const Vec2& cell, const Vec2& samples,
                        const Location& cause, std::string hint);

/// Where on the Earth a terrain whose heights have no coordinates lies, if its rule says.
std::optional<MapFrame> stated_frame(Kernel& kernel, const Rule& rule, const Box2& bounds);

/// The part of a lattice on the map that the rule's `crop` and `area` leave.
Lattice cropped(Kernel& kernel, const Rule& rule, const Lattice& lattice,
                const std::optional<MapFrame>& frame, RoadFiles& roads);

/// The lattice that divides an area most nearly into the rule's `cell`.
Lattice lattice_over(Kernel& kernel, const Rule& rule, const Box2& area);

/// A property that is `[east, north]` or `none`.
std::optional<Vec2> pair_of(Kernel& kernel, const Rule& rule, std::string_view property);

/// The rule's `size`, which it must have.
Vec2 required_size(Kernel& kernel, const Rule& rule);

}  // namespace wayside
