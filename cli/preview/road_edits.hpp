#pragma once

#include <nlohmann/json.hpp>

#include "runtime/graph/program.hpp"

namespace wayside::preview {

/// Each road file in map metres that a network or a town's `edits` names, with its roads as
/// written.
nlohmann::json describe_road_files(const Program& program, Sources& sources);

/// One of those, by its `name`. Throws an `Error` if it is no longer at the `version` that they
/// gave.
const Source& find_road_file(const Program& program, const std::string& name,
                             const std::string& version, Sources& sources);

/// Its text with one road replaced by some others, or with those added. Only the values
/// that differ are rewritten.
std::string with_roads(const Source& source, std::optional<std::size_t> index,
                       const nlohmann::json& roads);

}  // namespace wayside::preview
