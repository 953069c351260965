#pragma once

#include "runtime/bind/job.hpp"
#include "runtime/formats/output/sink.hpp"

namespace wayside {

/// Plans, then meshes: a world, a terrain, or specimens of a road or a bridge.
void build_world(Job& job, Sink& sink, const Rule& rule);

}  // namespace wayside
