#pragma once

#include <span>

#include "runtime/roads/road.hpp"

namespace wayside {

/// A polyline without repeated points. A closed one starts and ends in the middle of a side.
struct Line {
  const RoadSource* source = nullptr;
  std::vector<Vec3> points;
  bool is_closed = false;
  std::vector<Level> levels = {};  ///< Of the side that leads to each point.
};

/// A road's points, with curves made of short chords and without repeats.
std::vector<Vec3> flatten(const DrawnRoad& road);

/// Flattens curves, and joins like roads where one goes on from another's end.
std::vector<Line> join_lines(std::span<const RoadSource> sources);

}  // namespace wayside
