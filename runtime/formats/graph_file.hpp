#pragma once

#include "runtime/graph/program.hpp"

namespace wayside {

/// The nodes that the rules need, with those of the rules that they refer to.
std::string graph_as_dot(const Program& program, std::span<const Rule* const> rules);
std::string graph_as_json(const Program& program, std::span<const Rule* const> rules);

}  // namespace wayside
