#pragma once

#include "sandbox.hpp"

namespace wayside::test {

/// A world of 3 x 2 chunks that reads one of each kind of file, and has something of every kind in
/// it.
class SmallWorld : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write_land(0);
    write_roads(1480);
    write("my styles/lanes.way", R"(import "roads"
road Lane : Rural { surface = material { texture = "tar: dry.png" } })");
    write_texture(90);
    write("world.way", R"(import "lanes"
import "roads"
flower Dot { petals = 3, segments = [1, 1], masks = [Veins] }
world Moor {
  terrain = terrain { source = "land.raw", size = [1536m, 768m], samples = [385, 193], range = 0m .. 256m }
  roads = [network { source = "roads.json", preset = Lane }]
  scatter = [scatter { species = [Dot], spacing = 9m, density = if ground.road_distance < 12m then 1 else 0 }]
})");
  }

  /// Hills and a gorge, with a bump in the north-east corner.
  static void write_land(int bump) {
    std::string bytes;
    for (int i = 0; i < 385 * 193; ++i) {
      const int row = i / 385;
      const double east = i % 385 * 4;
      const double height = 80 + 6 * std::sin(east / 150) * std::cos(row / 30.0) -
                            30 * smoothstep(1 - std::abs(east - 330) / 60);
      const int value = static_cast<int>(height * 256) + (i == 385 * 190 + 380 ? bump : 0);
      bytes += {static_cast<char>(value % 256), static_cast<char>(value / 256)};
    }
    write("land.raw", bytes);
  }

  static void write_roads(double east_end) {
    write("roads.json", fmt::format(R"({{"roads": [
      {{"id": "main", "points": [[20, 200], [600, 220], [900, 300], [1100, 280], [1300, 250], [{}, 260]]}},
      {{"id": "cross", "points": [[700, 20], [720, 740]]}},
      {{"id": "side", "preset": "Street", "points": [[1200, 30], [1210, 600]]}}]}})",
                                    east_end));
  }

  static void write_texture(int grey) {
    write("grey.asc",
          fmt::format("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n{0} {0} {0} {0}",
                      grey));
    shell("gdal_translate -q -ot Byte grey.asc 'my styles/tar: dry.png'");
  }

  /// Gives what it prints. Throws unless it succeeds.
  static std::string build_into(const std::string& output, Words options = {}) {
    options.insert(options.begin(), {"build", "world.way", "-I", "my styles", "-o", output});
    const Outcome outcome = run(options);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return outcome.err;
  }

  static constexpr const char* command = "wayside build world.way -I 'my styles'";
};

}  // namespace wayside::test
