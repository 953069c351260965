#pragma once

#include "runtime/bind/job.hpp"
#include "runtime/formats/output/sink.hpp"

namespace wayside {

/// Builds `--count` variants of a flower in rows. The first stands on the origin.
void build_flower_bed(Job& job, Sink& sink, FlowerRule species);

}  // namespace wayside
