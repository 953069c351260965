#pragma once

#include "runtime/bind/build_options.hpp"
#include "runtime/graph/program.hpp"

namespace wayside {

class Sink;

/// The rule that was asked for; else the file's worlds; else its other buildable rules. At least
/// one.
std::vector<const Rule*> buildable_rules(const Program& program);

/// The only one of those.
const Rule& rule_to_build(const Program& program);

/// Builds a rule and writes it. Throws an `Error`, and then has changed no file.
BuildReport build(const Program& program, const Rule& rule, const BuildOptions& options,
                  Sources& sources, Diagnostics& warnings);

/// The same, into anything that takes chunks.
BuildReport build_into(Sink& sink, const Program& program, const Rule& rule,
                       const BuildOptions& options, Sources& sources, Diagnostics& warnings);

}  // namespace wayside
