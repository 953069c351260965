#pragma once

#include "runtime/geometry/random.hpp"

namespace wayside {

/// Smooth gradient noise in -1..1 with features about one unit across (Perlin, 2002). With a
/// `period` above 0 it repeats after that many units.
double noise(Key key, double x, double y, std::int64_t period = 0);

struct CellSample {
  double edge;  ///< Distance to the nearest border between cells, in units.
  double tone;  ///< 0..1, the same all over one cell.
};

/// Cells around one jittered point in each unit square (Worley, 1996), repeating after `period`.
CellSample cells(Key key, double x, double y, std::int64_t period, double jitter);

}  // namespace wayside
