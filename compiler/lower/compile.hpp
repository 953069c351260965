#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "runtime/graph/program.hpp"

namespace wayside {

struct CompileOptions {
  std::filesystem::path file;
  std::string rule = {};  ///< If given, `Program::requested` is the rule that the file knows by it.
  std::vector<std::filesystem::path> include_folders = {};
  std::vector<std::string> settings = {};  ///< Each `Rule.property=EXPR`.
  /// Texts that stand in for files, as an editor has them, by canonical path.
  std::map<std::filesystem::path, std::string> unsaved = {};
  /// If `file` is someone else's: the folder outside which it may read nothing.
  std::filesystem::path library = {};
};

/// Turns a rule file into an evaluation graph, and reports every independent mistake. Gives
/// nothing if there was one. The program points into `sources`.
std::unique_ptr<Program> compile(const CompileOptions& options, Sources& sources,
                                 Diagnostics& diagnostics);

}  // namespace wayside
