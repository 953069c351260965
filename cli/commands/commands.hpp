#pragma once

#include <ostream>

#include "compiler/lower/compile.hpp"
#include "runtime/render/picture.hpp"

namespace wayside {

enum ExitStatus : int { succeeded = 0, bad_input = 1, wrong_usage = 2 };

struct Streams {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
  bool wants_json = false;  ///< For its diagnostics.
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

ExitStatus run_join(const std::vector<std::filesystem::path>& shards, const BuildOptions& options,
                    const Streams& streams);
ExitStatus run_describe(const CompileOptions& input, const Streams& streams);
/// Of two rule files, or of two folders of libraries. Those may be used by the world `input.file`.
ExitStatus run_diff(const std::filesystem::path& before, const std::filesystem::path& after,
                    const CompileOptions& input, const BuildOptions& options,
                    const Streams& streams);
ExitStatus run_fmt(const std::vector<std::filesystem::path>& files, bool only_checks,
                   const Streams& streams);
ExitStatus run_new(const std::filesystem::path& folder, const Streams& streams);
/// Returns only if it cannot start.
ExitStatus run_preview(const CompileOptions& input, BuildOptions options, std::uint16_t port,
                       const Streams& streams);
ExitStatus run_lsp(const CompileOptions& options, std::istream& in, const Streams& streams);
ExitStatus run_reference(const Streams& streams);

}  // namespace wayside
