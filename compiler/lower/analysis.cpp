#include "compiler/lower/analysis.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/operators/all_operators.hpp"

namespace wayside {
namespace {

/// Mistakes are found in order of dependency, but are easier to read in the order of the file.
void sort_by_place(std::span<Diagnostic> diagnostics) {
  std::ranges::stable_sort(diagnostics, {}, [](const Diagnostic& diagnostic) {
    const Location& at = diagnostic.location;
    return std::tuple(at.source != nullptr ? std::string_view(at.source->name) : "", at.begin);
  });
}

}  // namespace

Analysis::Analysis(const CompileOptions& options, Sources& sources, Diagnostics& diagnostics)
    : modules(options.include_folders, sources, diagnostics, options.unsaved) {
  const std::size_t earlier = diagnostics.size();
  try {
    entry = &modules.load(options.file, options.library);
    lowering = std::make_unique<Lowering>(*program, all_operators(), modules, *entry, diagnostics);
    for (const std::string& setting : options.settings) lowering->set(setting, sources);
    lowering->lower_file(options.rule);
  } catch (const Error& error) {
    diagnostics.push_back(error.diagnostic);
  }
  sort_by_place(std::span(diagnostics).subspan(earlier));
  is_sound = diagnostics.size() == earlier;
}

std::unique_ptr<Program> compile(const CompileOptions& options, Sources& sources,
                                 Diagnostics& diagnostics) {
  Analysis analysis(options, sources, diagnostics);
  return analysis.is_sound ? std::move(analysis.program) : nullptr;
}

}  // namespace wayside
