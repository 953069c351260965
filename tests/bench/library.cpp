// wayside_bench_library compile|build FILE OUT CALLS prints the median seconds of one such call, as
// a plugin that stays loaded would see them.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <stdexcept>

#include "compiler/lower/compile.hpp"
#include "runtime/build/build.hpp"

namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double time_call(bool builds, const std::filesystem::path& file,
                 const std::filesystem::path& output) {
  wayside::Sources sources;
  wayside::Diagnostics diagnostics;
  const auto compile_start = Clock::now();
  const auto program = wayside::compile({.file = file}, sources, diagnostics);
  if (!program) throw std::runtime_error(wayside::render(*diagnostics.begin()));
  if (!builds) return seconds_since(compile_start);

  const auto build_start = Clock::now();
  wayside::build(*program, wayside::rule_to_build(*program), {.output = output}, sources,
                 diagnostics);
  return seconds_since(build_start);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 4) throw std::runtime_error("give compile or build, FILE, OUT and CALLS");
  std::vector<double> times(std::max(1UL, std::stoul(words[3])));
  const auto output = std::filesystem::path(words[2]) / "library";
  for (double& seconds : times) {
    std::filesystem::remove_all(output);  // A build does not rewrite an unchanged file.
    seconds = time_call(words[0] == "build", words[1], output);
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2] << '\n';
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
