// One libFuzzer program for every reader of ours. `scripts/fuzz` builds and runs it.

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "cli/commands/commands.hpp"
#include "compiler/syntax/format.hpp"
#include "runtime/formats/raster/elevation.hpp"
#include "runtime/formats/vector/road_file.hpp"
#include "runtime/terrain/voids.hpp"

namespace wayside {
namespace {

void write(const char* file, std::string_view bytes) {
  std::ofstream(file, std::ios::binary) << bytes;
}

/// With a cache, so that the same textures are not baked each time.
void build(std::string_view rules) {
  write("world.way", rules);
  std::ostringstream printed;
  run_cli({"wayside", "build", "world.way", "-j", "1", "-o", "out.glb", "--cache", ".",
           "--cache-size", "64"},
          {printed, printed});
}

bool is_same(const Syntax& a, const Syntax& b) {
  const bool is_word = a.tag >= Tag::name && a.tag < Tag::type;
  return a.tag == b.tag && (!is_word || a.text() == b.text()) &&
         std::ranges::equal(a.children, b.children, is_same);
}

void serve_editor(std::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  std::ostringstream printed;
  run_lsp({}, in, {printed, printed});
}

/// A reader is called alone, which is a hundred times as quick as a build. It may refuse its input,
/// but only in our own words.
template <class Read>
auto reader(Read read) {
  return [=](std::string_view bytes) {
    Sources sources;
    try {
      read(bytes, sources);
    } catch (const Error& error) {
      render(error.diagnostic);
    }
  };
}

auto survey(const char* file) {
  return reader([=](std::string_view bytes, Sources& sources) {
    write(file, bytes);
    fill_voids(read_elevation(file, sources)->field);
  });
}

void read_raw(std::string_view bytes, Sources& /*sources*/) {
  HeightmapFormat format{.bits = bytes.size() % 2 == 0 ? 16 : 8, .highest = 1};
  read_heightmap(bytes, format, {}, "");
}

void read_json(std::string_view text, Sources& sources) {
  Diagnostics warnings;
  read_road_file(sources.add({"", std::string(text), {}}), {"primary"}, warnings);
}

void format_twice(std::string_view text) {
  const Source given{"", std::string(text), {}};
  Diagnostics mistakes;
  const Tree tree = parse_file(given, mistakes);
  if (!mistakes.empty()) return;
  const Source once{"", formatted(tree), {}};
  const Tree again = parse_file(once, mistakes);
  if (!mistakes.empty() || formatted(again) != once.text || !is_same(tree.root, again.root))
    std::abort();
}

void build_roads(std::string_view text) {
  write("in.json", text);
  build(R"(import "roads"
    world W { terrain = terrain { size = [400m, 400m], cell = 8m }, roads = [network { source = "in.json" }] })");
}

const std::map<std::string, std::function<void(std::string_view)>> fuzzed = {
    {"syntax", format_twice},    {"mesh", build},
    {"roads", build_roads},      {"lsp", serve_editor},
    {"json", reader(read_json)}, {"raw", reader(read_raw)},
    {"asc", survey("in.asc")},   {"tif", survey("in.tif")},
};

}  // namespace
}  // namespace wayside

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const auto& read = wayside::fuzzed.at(std::getenv("WAYSIDE_FUZZ"));
  const auto start = std::chrono::steady_clock::now();
  read({bytes, size});
  // A large world is not worth keeping: a small one reaches the same code.
  return std::chrono::steady_clock::now() - start < std::chrono::milliseconds(400) ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t room);

/// Half of the changes put an awkward number in another's place, which leaves a text well formed.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) {
  constexpr std::array awkward = {"0", "1",  "2",   "-1",  "0.5", "0.001", "1e-9", "1e-300",
                                  "7", "90", "180", "256", "1e4", "1e9",   "1e18", "-1e18"};
  std::minstd_rand dice(seed);
  std::string text(bytes, size);
  const std::size_t from = text.find_first_of("0123456789", dice() % (size + 1));
  if (dice() % 2 == 0 || from == std::string::npos) return LLVMFuzzerMutate(bytes, size, room);
  text.replace(from, text.find_first_not_of("0123456789.", from) - from,
               awkward[dice() % awkward.size()]);
  return text.copy(bytes, room);
}
