#pragma once

#include "runtime/build/land.hpp"

namespace wayside {

/// Reads a terrain's `source` or `tiles` into the land's field, format and frame: joined, cropped,
/// without voids, and in metres on the map. False if the rule names no file.
bool read_land_files(Job& job, Kernel& kernel, RoadFiles& roads, Land& land);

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
