#pragma once

#include <ostream>

#include "compiler/lower/compile.hpp"
#include "runtime/build/picture.hpp"

namespace wayside {

enum ExitStatus : int { succeeded = 0, bad_input = 1, wrong_usage = 2 };

struct Streams {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

/// Runs the command line, whose first word is the program's name.
ExitStatus run_cli(const std::vector<std::string>& words, const Streams& streams);

ExitStatus run_build(const CompileOptions& input, BuildOptions options, bool timings,
                     const Streams& streams);
ExitStatus run_render(const CompileOptions& input, const BuildOptions& options,
                      const PictureOptions& picture, const Streams& streams);
ExitStatus run_check(CompileOptions input, const std::vector<std::filesystem::path>& files,
                     const Streams& streams);
ExitStatus run_graph(const CompileOptions& input, bool as_json, const Streams& streams);

ExitStatus run_reference(const Streams& streams);

}  // namespace wayside
