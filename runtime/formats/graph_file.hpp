#pragma once

#include "runtime/graph/program.hpp"

namespace wayside {

/// The nodes that the rules need, with those of the rules that they refer to.
std::string graph_as_dot(const Program& program, std::span<const Rule* const> rules);
std::string graph_as_json(const Program& program, std::span<const Rule* const> rules);

/// On one short line: a plain constant's value, or else the expression as it is written.
std::string show(const Program& program, const Property& property);

}  // namespace wayside
