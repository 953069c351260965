#pragma once

// Finds places for a bridge's piers that keep clear of the roads below it.

#include <optional>
#include <vector>

#include "runtime/geometry/ground.hpp"
#include "runtime/shapes/path.hpp"

namespace wayside {

/// The point nearest to `distance` along a path at which a pier `width` wide keeps `margin` from
/// all roads below. Nothing if there is none within `reach`.
std::optional<Point> clear_of_roads(const Path& path, double distance, double reach, double width,
                                    double margin, const Ground& ground);

/// The path's ends, and the piers that divide it into `bays`. One that would stand too near a road
/// is moved, or else left out.
std::vector<Point> supports(const Path& path, std::size_t bays, double width, double margin,
                            const Ground& ground);

}  // namespace wayside
