#pragma once

#include "compiler/lower/compile.hpp"
#include "compiler/lower/lowering.hpp"

namespace wayside {

/// A compiled file with all that was learnt on the way, even if it has mistakes. For editors.
struct Analysis {
  Analysis(const CompileOptions& options, Sources& sources, Diagnostics& diagnostics);

  std::unique_ptr<Program> program = std::make_unique<Program>();
  Modules modules;
  const Module* entry = nullptr;  ///< Null if the file cannot be read. So is `lowering`, then.
  std::unique_ptr<Lowering> lowering;
  bool is_sound = false;  ///< It has no mistakes, and so the program can be built.
};

}  // namespace wayside
