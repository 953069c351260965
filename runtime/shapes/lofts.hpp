#pragma once

// The lofts that rules can make, and their cross-sections.

#include "runtime/geometry/ground.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// The section stays square to the path, or if `upright`, vertical.
Shape sweep(std::span<const Point> points, const Section& section, bool upright, Arena& arena);

/// A height that is safely in the ground all along a line. Nothing if a road passes under the line.
std::optional<double> ground_under(const Vec3& from, const Vec3& to, const Ground& ground);

/// From a point down into the ground, with a level foot under the lowest ground that it covers.
/// Nothing if the point is buried, or the column would stand on a road.
Shape column(const Point& top, const Section& section, double taper, const Ground& ground,
             Arena& arena);

/// An upright prism from a point, `scale` times as wide at its top.
Shape prism(const Point& base, const Section& section, double height, double scale, Arena& arena);

/// An upright sheet from a path up or down to the height `up` over the deck.
Shape wall(const Path& path, double thickness, double up, Arena& arena);

Shape ball(const Point& centre, double radius, Arena& arena);

Section rectangle(double width, double height, Arena& arena);
Section circle(double radius, int sides, Arena& arena);
Section outline(Ring corners, Arena& arena);

}  // namespace wayside
