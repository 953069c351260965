#include "compiler/lower/compile.hpp"

#include <algorithm>
#include <tuple>

#include "compiler/lower/lowering.hpp"
#include "runtime/build/operators.hpp"

namespace wayside {
namespace {

/// Lowering follows what depends on what; a reader follows the file.
void sort_by_place(std::span<Diagnostic> diagnostics) {
  std::ranges::stable_sort(diagnostics, {}, [](const Diagnostic& diagnostic) {
    const Location& at = diagnostic.location;
    return std::tuple(at.source != nullptr ? std::string_view(at.source->name) : "", at.begin);
  });
}

}  // namespace

std::unique_ptr<Program> compile(const CompileOptions& options, Sources& sources,
                                 Diagnostics& diagnostics) {
  auto program = std::make_unique<Program>();
  const std::size_t earlier = diagnostics.size();
  try {
    Modules modules(options.include_folders, sources, diagnostics);
    const Module& entry = modules.load(options.file);
    Lowering lowering(*program, all_operators(), modules, entry, diagnostics);
    for (const std::string& setting : options.settings) lowering.set(setting, sources);
    lowering.lower_file(options.rule);
  } catch (const Fault& fault) {
    diagnostics.push_back(fault.diagnostic);
  }
  sort_by_place(std::span(diagnostics).subspan(earlier));
  if (diagnostics.size() > earlier) return nullptr;
  return program;
}

}  // namespace wayside
