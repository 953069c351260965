#include <iostream>

#include "compiler/lower/compile.hpp"
#include "runtime/build/build.hpp"

/// Takes a rule file, a folder of libraries and an output.
int main(int /*argc*/, char** argv) {
  wayside::Sources sources;
  wayside::Diagnostics diagnostics;
  const auto program =
      wayside::compile({.file = argv[1], .include_folders = {argv[2]}}, sources, diagnostics);
  if (program)
    wayside::build(*program, wayside::rule_to_build(*program), {.output = argv[3]}, sources,
                   diagnostics);
  for (const wayside::Diagnostic& diagnostic : diagnostics)
    std::cerr << wayside::render(diagnostic);
  return program ? 0 : 1;
}
