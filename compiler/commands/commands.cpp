#include "compiler/commands/commands.hpp"

#include <fmt/format.h>

#include <chrono>
#include <mutex>

#include "runtime/formats/graph_file.hpp"

namespace wayside {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void print(const Diagnostics& diagnostics, std::ostream& stream) {
  constexpr std::size_t most_of_each = 50;
  std::array<std::size_t, 2> counts = {};
  for (const Diagnostic& diagnostic : diagnostics) {
    if (++counts[static_cast<std::size_t>(diagnostic.severity)] <= most_of_each)
      stream << render(diagnostic);
  }
  for (const auto& [count, noun] : {std::pair(counts[0], "errors"), {counts[1], "warnings"}}) {
    if (count > most_of_each)
      stream << fmt::format("wayside: and {} more {}\n", count - most_of_each, noun);
  }
}

/// Compiles, runs `use(program, sources, diagnostics)` if that went well, and prints all messages.
template <class Use>
ExitStatus with_program(const CompileOptions& input, const Streams& streams, const Use& use) {
  Sources sources;
  Diagnostics diagnostics;
  try {
    if (const std::unique_ptr<Program> program = compile(input, sources, diagnostics))
      use(*program, sources, diagnostics);
  } catch (const Fault& fault) {
    diagnostics.insert(diagnostics.begin(), fault.diagnostic);
  } catch (const std::bad_alloc&) {
    diagnostics.push_back({{}, "there is not enough memory"});
  } catch (const std::exception& error) {
    diagnostics.push_back({{}, error.what()});
  }
  print(diagnostics, streams.err);
  return has_errors(diagnostics) ? bad_input : succeeded;
}

}  // namespace

ExitStatus run_build(const CompileOptions& input, BuildOptions options, bool timings,
                     const Streams& streams) {
  const Clock::time_point start = Clock::now();
  std::mutex terminal;
  if (streams.err_is_terminal) {
    // The line is cleared and the cursor sent back, so that whatever comes next writes over it.
    options.on_progress = [&](std::size_t done, std::size_t total) {
      const std::scoped_lock lock(terminal);
      streams.err << (done < total ? fmt::format("\x1b[K{} of {} chunks\r", done, total) : "\x1b[K")
                  << std::flush;
    };
  }
  return with_program(
      input, streams, [&](const Program& program, Sources& sources, Diagnostics& warnings) {
        const double compile_seconds = seconds_since(start);
        BuildReport report = build(program, rule_to_build(program), options, sources, warnings);
        if (streams.err_is_terminal) {
          streams.err << fmt::format("\x1b[Kbuilt {}: {} triangles in {:.2f} s\n",
                                     options.output.string(), report.triangles,
                                     seconds_since(start));
        }
        if (!timings) return;
        report.stages.insert(report.stages.begin(), {"compile", compile_seconds});
        report.stages.push_back({"total", seconds_since(start)});
        for (const auto& [name, seconds] : report.stages)
          streams.err << fmt::format("{:<10}{:>9.1f} ms\n", name, seconds * 1000);
      });
}

ExitStatus run_render(const CompileOptions& input, const BuildOptions& options,
                      const PictureOptions& picture, const Streams& streams) {
  return with_program(
      input, streams, [&](const Program& program, Sources& sources, Diagnostics& warnings) {
        render(program, buildable_rules(program), options, picture, sources, warnings);
      });
}

ExitStatus run_check(CompileOptions input, const std::vector<std::filesystem::path>& files,
                     const Streams& streams) {
  ExitStatus status = succeeded;
  for (const std::filesystem::path& file : files) {
    input.file = file;
    status = std::max(status, with_program(input, streams, [](const auto&... /*unused*/) {}));
  }
  return status;
}

ExitStatus run_graph(const CompileOptions& input, bool as_json, const Streams& streams) {
  return with_program(input, streams, [&](const Program& program, const auto&... /*unused*/) {
    const std::vector<const Rule*> rules =
        program.requested != nullptr ? std::vector{program.requested} : program.declared;
    streams.out << (as_json ? graph_as_json(program, rules) : graph_as_dot(program, rules))
                << std::flush;
    if (!streams.out) throw Fault({}, "cannot write the graph");
  });
}

}  // namespace wayside
