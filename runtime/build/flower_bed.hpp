#pragma once

#include "runtime/bind/job.hpp"

namespace wayside {

/// Builds `--count` variants of a flower in rows. The first stands on the origin.
void build_flower_bed(Job& job, const Rule& species);

}  // namespace wayside
