#include <fcntl.h>
#include <fmt/format.h>

#include "cli/commands/reporting.hpp"
#include "cli/commands/text_files.hpp"
#include "compiler/lower/modules.hpp"
#include "compiler/syntax/format.hpp"
#include "runtime/formats/files/files.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

constexpr std::array<std::pair<const char*, std::string_view>, 3> starter = {{
    {"world.way", R"(// `wayside preview world.way` shows this, and follows each save.
// `wayside build world.way -o out` writes it for an engine.

import "roads"
import "bridges"
import "flowers"

terrain Valley {
  /// How far the river lies under the hills.
  param depth = 30m in 0m .. 80m

  size = [600m, 400m]
  height = depth * smoothstep(10m, 90m, abs(ground.east - 300m)) + 4m * noise(scale: 140m)
}

road Lane : Rural {
  lane_width = 3m
  bridge = StoneViaduct
}

flower Bloom : Poppy {
  outline = curve([0.15, 0.7, 1, 0.9])
}

world Home {
  terrain = Valley
  roads = [network { source = "roads.json", preset = Lane }]
  scatter = [
    scatter {
      species = [Bloom]
      spacing = 1m
      density = if ground.road_distance < 4m then 0.6 else 0
    }
  ]
}
)"},
    {"roads.json", R"({"roads": [
  {"id": "main", "curve": "bezier", "points": [[20, 120], [90, 120], [110, 200], [190, 200], [260, 200], [340, 200], [410, 200], [490, 200], [510, 290], [580, 290]]},
  {"id": "farm", "preset": "DirtTrack", "points": [[440, 202], [460, 120], [540, 50]]}
]}
)"},
    {".gitignore", "/out/\n"},
}};

}  // namespace

ExitStatus run_fmt(const std::vector<fs::path>& files, bool only_checks, const Streams& streams) {
  ExitStatus status = succeeded;
  for (const fs::path& file : files) {
    status = std::max(
        status, reporting(streams, [&](Sources& sources, Diagnostics& diagnostics) {
          const Source& source = read_text(file, rule_file_limit, sources);
          const Tree tree = parse_file(source, diagnostics);
          if (!diagnostics.empty()) return;
          const std::string text = formatted(tree);
          if (text == source.text) return;
          const auto at = static_cast<std::uint32_t>(std::ranges::mismatch(source.text, text).in1 -
                                                     source.text.begin());
          if (only_checks)
            throw Error({&source, at, at}, "this is not formatted", "run `wayside fmt` on it");
          replace_text(file, source.text, text);
        }));
  }
  return status;
}

ExitStatus run_new(const fs::path& folder, const Streams& streams) {
  return reporting(streams, [&](const auto&... /*unused*/) {
    std::error_code error;
    for (const auto& [name, text] : starter) {
      if (name[0] != '.' && fs::exists(fs::symlink_status(folder / name, error)))
        throw Error(
            fmt::format("{} is there already, and is left as it is", (folder / name).string()));
    }
    fs::create_directories(folder, error);
    for (const auto& [name, text] : starter) {
      if (fs::exists(fs::symlink_status(folder / name, error))) continue;
      File file(folder / name, O_WRONLY | O_CREAT | O_EXCL, (folder / name).string());
      file.write_at(0, {&text, 1});
      file.close();
    }
    print(streams, fmt::format("Next: wayside preview {}\n", (folder / starter[0].first).string()));
  });
}

}  // namespace wayside
