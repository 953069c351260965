#include "cli/commands/reporting.hpp"

#include <fmt/format.h>

#include "runtime/formats/diagnostic_json.hpp"

namespace wayside {
namespace {

void print_for_people(const Diagnostics& diagnostics, std::ostream& stream) {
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

}  // namespace

void catching(Diagnostics& diagnostics, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    diagnostics.insert(diagnostics.begin(), error.diagnostic);
  } catch (const std::bad_alloc&) {
    diagnostics.insert(diagnostics.begin(), {{}, "there is not enough memory"});
  } catch (const std::exception& error) {
    diagnostics.insert(diagnostics.begin(), {{}, error.what()});
  }
}

ExitStatus reporting(const Streams& streams,
                     const std::function<void(Sources&, Diagnostics&)>& work) {
  Sources sources;
  Diagnostics diagnostics;
  catching(diagnostics, [&] { work(sources, diagnostics); });
  if (streams.wants_json) {
    streams.err << as_json(diagnostics);
  } else {
    print_for_people(diagnostics, streams.err);
  }
  return has_errors(diagnostics) ? bad_input : succeeded;
}

ExitStatus with_program(const CompileOptions& input, const Streams& streams,
                        const std::function<void(const Program&, Sources&, Diagnostics&)>& use) {
  return reporting(streams, [&](Sources& sources, Diagnostics& diagnostics) {
    if (const std::unique_ptr<Program> program = compile(input, sources, diagnostics))
      use(*program, sources, diagnostics);
  });
}

void print(const Streams& streams, std::string_view text) {
  if (!(streams.out << text << std::flush)) throw Error("cannot write to the standard output");
}

}  // namespace wayside
