// One libFuzzer program for every reader of ours. `scripts/fuzz` builds and runs it.

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "compiler/commands/commands.hpp"

namespace wayside {
namespace {

void write(const char* file, std::string_view bytes) {
  std::ofstream(file, std::ios::binary) << bytes;
}

ExitStatus run(std::vector<std::string> words) {
  words.insert(words.begin(), "wayside");
  std::ostringstream printed;
  return run_cli(words, {printed, printed});
}

void build(std::string_view rules) {
  write("world.way", rules);
  run({"build", "world.way", "-j", "1", "-o", "out.glb"});
}

/// What compiles must still compile once it is formatted, and then be formatted.
void read_rules(std::string_view text) {
  write("world.way", text);
  const ExitStatus before = run({"check", "world.way"});
  if (run({"fmt", "world.way"}) != succeeded) return;
  if (run({"fmt", "--check", "world.way"}) != succeeded || run({"check", "world.way"}) != before)
    std::abort();
}

void serve_editor(std::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  std::ostringstream printed;
  run_lsp({}, in, {printed, printed});
}

auto reading(const char* file, const char* rules) {
  return [=](std::string_view bytes) {
    write(file, bytes);
    build(rules);
  };
}

const std::map<std::string, std::function<void(std::string_view)>> fuzzed = {
    {"rules", read_rules},
    {"mesh", build},
    {"lsp", serve_editor},
    {"json", reading("in.json", R"(import "roads"
       world W { terrain = terrain { size = [400m, 400m], cell = 8m, mesh = false }, roads = [network { source = "in.json" }] })")},
    {"asc", reading("in.asc", R"(terrain T { source = "in.asc" })")},
    {"tif", reading("in.tif", R"(terrain T { source = "in.tif" })")},
    {"raw",
     reading("in.raw", R"(terrain T { source = "in.raw", size = [9m, 9m], range = 0m .. 9m })")},
};

}  // namespace
}  // namespace wayside

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const auto& read = wayside::fuzzed.at(std::getenv("WAYSIDE_FUZZ"));
  read({bytes, size});
  return 0;
}
