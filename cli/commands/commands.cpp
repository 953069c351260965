#include "cli/commands/commands.hpp"

#include <fmt/format.h>

#include <chrono>
#include <mutex>

#include "cli/commands/reporting.hpp"
#include "runtime/build/threads.hpp"
#include "runtime/formats/graph_file.hpp"
#include "runtime/formats/output/shards.hpp"

namespace wayside {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void print_timings(std::span<const BuildReport::Stage> stages, double total, std::ostream& stream) {
  const auto print_row = [&](std::string_view name, double seconds, double serial) {
    stream << fmt::format("{:<12}{:>9.1f} ms{:>6.0f}% on one thread\n", name, seconds * 1000,
                          seconds > 0 ? 100 * serial / seconds : 100);
  };
  double parallel = 0;
  for (const auto& [name, seconds, serial] : stages) {
    print_row(name, seconds, serial);
    parallel += seconds - serial;
  }
  print_row("total", total, total - parallel);
}

}  // namespace

ExitStatus run_build(const CompileOptions& input, BuildOptions options, bool timings,
                     const Streams& streams) {
  const Clock::time_point start = Clock::now();
  if (options.threads != 1) wake_workers();
  std::mutex terminal;
  const bool shows_progress = streams.err_is_terminal && !streams.wants_json;
  if (shows_progress) {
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
        if (shows_progress) {
          streams.err << fmt::format("\x1b[Kbuilt {}: {} triangles in {:.2f} s\n",
                                     options.output.string(), report.triangles,
                                     seconds_since(start));
        }
        if (!timings) return;
        report.stages.insert(report.stages.begin(), {"compile", compile_seconds});
        print_timings(report.stages, seconds_since(start), streams.err);
        if (!options.cache.empty())
          streams.err << fmt::format("{} of {} chunks came from the cache\n", report.cached_chunks,
                                     report.chunks);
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
    print(streams, as_json ? graph_as_json(program, rules) : graph_as_dot(program, rules));
  });
}

ExitStatus run_describe(const CompileOptions& input, const Streams& streams) {
  return with_program(input, streams, [&](const Program& program, const auto&... /*unused*/) {
    const Rule& rule = *program.requested;
    const auto place = [](const Location& at) {
      return fmt::format("{}:{}", at.source->name, line_column(at).line);
    };
    std::string text =
        fmt::format("{} {}  // {}\n", name_of(rule.kind), rule.name, place(rule.location));
    for (const Property& property : rule.properties)
      text += fmt::format("  {:<40}  // {}\n",
                          fmt::format("{} = {}", property.name, show(program, property)),
                          place(property.location));
    print(streams, text);
  });
}

ExitStatus run_join(const std::vector<std::filesystem::path>& shards, const BuildOptions& options,
                    const Streams& streams) {
  return reporting(streams, [&](const auto&... /*unused*/) {
    join_shards(shards, options.output, options.force);
  });
}

}  // namespace wayside
