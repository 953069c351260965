// One libFuzzer program for every reader of ours. `scripts/fuzz` builds and runs it.

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "compiler/commands/commands.hpp"
#include "compiler/syntax/format.hpp"
#include "runtime/formats/elevation.hpp"
#include "runtime/formats/road_file.hpp"
#include "runtime/terrain/voids.hpp"

namespace wayside {
namespace {

void write(const char* file, std::string_view bytes) {
  std::ofstream(file, std::ios::binary) << bytes;
}

void build(std::string_view rules) {
  write("world.way", rules);
  std::ostringstream printed;
  run_cli({"wayside", "build", "world.way", "-j", "1", "-o", "out.glb"}, {printed, printed});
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
    } catch (const Fault& fault) {
      render(fault.diagnostic);
    } catch (const Problem&) {
      return;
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
  read({bytes, size});
  return 0;
}
