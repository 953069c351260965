#include <nlohmann/json.hpp>

#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

using Terrain = Sandbox;

std::string raw_of(int side, const std::function<int(int, int)>& sample,
                   bool is_big_endian = false) {
  std::string bytes;
  for (int i = 0; i < side * side; ++i) {
    const int value = sample(i % side, i / side);
    bytes += static_cast<char>(is_big_endian ? value / 256 : value % 256);
    bytes += static_cast<char>(is_big_endian ? value % 256 : value / 256);
  }
  return bytes;
}

int hills(int column, int row) {
  return static_cast<int>(30000 + 9000 * std::sin(column / 9.0) * std::cos(row / 13.0)) + 40 * row;
}

std::string land(std::string_view more = "") {
  return fmt::format(
      R"(terrain T {{ source = "land.raw", size = [256m, 128m], range = 100m .. 356m, {} }})",
      more);
}

TEST_F(Terrain, ARawFileHasItsSouthRowFirst) {
  write("land.raw", raw_of(2, [](int column, int row) { return 256 * (column + 10 * row); }));
  EXPECT_THAT(build(land("origin = [1000m, 2000m]")).objects.at(0).vertices,
              testing::UnorderedElementsAre(Vec3(1000, 2000, 100), Vec3(1256, 2000, 101),
                                            Vec3(1000, 2128, 110), Vec3(1256, 2128, 111)));
}

TEST_F(Terrain, EachRawFormGivesTheSameLandAndIsWrittenBackAsItCame) {
  const auto coarse = [](int column, int row) { return hills(column, row) / 256 * 256; };
  std::string eight_bits;
  for (int i = 0; i < 65 * 65; ++i) eight_bits += static_cast<char>(hills(i % 65, i / 65) / 256);
  write("land.raw", raw_of(65, coarse));
  const Faces expected = build(land()).faces({"terrain"});
  for (const auto& [bytes, form] :
       {std::pair(raw_of(65, coarse, true), "big_endian = true"),
        {eight_bits, "bits = 8"},
        {raw_of(65, [&](int column, int row) { return coarse(column, 64 - row); }),
         "flipped = true"}}) {
    write("land.raw", bytes);
    EXPECT_TRUE(build_folder(land(form)).faces({"terrain"}) == expected) << form;
    EXPECT_TRUE(read_file("out/heightmap.raw") == bytes) << form;
  }
}

TEST_F(Terrain, TheMeshKeepsToItsToleranceWithFewerTriangles) {
  constexpr int side = 201;
  write("land.raw", raw_of(side, hills));
  std::size_t triangles = 2 * (side - 1) * (side - 1);
  for (const double tolerance : {0.1, 1.0}) {
    const Scene scene = build_folder(land(fmt::format("tolerance = {}m", tolerance)));
    EXPECT_EQ(faults_in(scene, {.pieces = 0}), "");
    const Surface surface(scene.faces({"terrain"}));
    EXPECT_NEAR(area_of(surface.faces()), 256 * 128, 1e-3);
    EXPECT_LT(surface.faces().size(), std::exchange(triangles, surface.faces().size()));
    for (int row = 1; row < side - 1; ++row) {
      for (int column = 1; column < side - 1; ++column) {
        ASSERT_NEAR(surface.top({column * 1.28 + 1e-6, row * 0.64 + 3e-6}),
                    100 + hills(column, row) / 256.0, tolerance + 0.005);
      }
    }
  }
}

TEST_F(Terrain, AFormulaIsSampledOnTheMap) {
  const Surface surface(build("terrain T { size = [100m, 50m], origin = [10m, 0m], height = "
                              "ground.east / 10 - ground.north }")
                            .faces({"terrain"}));
  EXPECT_NEAR(surface.top({70.3, 20.1}), 7.03 - 20.1, 0.002);
}

TEST_F(Terrain, BadHeightmapsAreRefusedWithTheirCause) {
  EXPECT_THAT(refusal(land()),
              HasSubstr("world.way:1:22: error: cannot read land.raw: No such file"));
  write("land.raw", raw_of(65, hills).substr(0, 8000));
  EXPECT_THAT(refusal(land()),
              HasSubstr("world.way:1:22: error: land.raw has 8000 bytes, which is no square"));
  write("land.raw", raw_of(65, hills, true));
  EXPECT_THAT(refusal(land()), HasSubstr("looks byte-swapped; set `big_endian = true`"));
  EXPECT_THAT(refusal(R"(terrain T { source = "land.raw", size = [1km, 1km] })"),
              HasSubstr("needs a `range`"));
  EXPECT_THAT(refusal("terrain T { size = [900km, 900km] }"), HasSubstr("use a larger `cell`"));
}

TEST_F(Terrain, CuttingsAndEmbankmentsHaveTheirSideSlopes) {
  for (const double height : {-5.0, 5.0}) {
    const Surface terrain(build(fmt::format(R"(world W {{
      terrain = terrain {{ size = [100m, 100m], cell = 1m }}
      roads = [route {{ preset = road {{ cut_slope = 100%, fill_slope = 50% }}, points = [[50m, 5m, {0}m], [50m, 95m, {0}m]] }}] }})",
                                            height))
                              .faces({"terrain"}));
    EXPECT_NEAR(terrain.top({50.1, 50.2}), height - 0.2, 0.11);
    EXPECT_NEAR(terrain.top({56.1, 50.2}) - terrain.top({58.1, 50.2}), height < 0 ? -2 : 1, 0.3);
    EXPECT_EQ(terrain.top({70.1, 50.2}), 0);
  }
}

TEST_F(Terrain, ABankThatRunsAcrossTheGridHasNoTeeth) {
  const Surface ground(build(R"(world W {
      terrain = terrain { size = [400m, 400m], cell = 4m, height = 8m, tolerance = 0m }
      roads = [route { preset = road { cut_slope = 150% }, points = [[20m, 140m, 0m], [380m, 260m, 0m]] }]
    })")
                           .faces({"terrain"}));
  const Vec2 along = Vec2(3, 1).normalized();
  for (int side = 6; side < 20; ++side) {
    std::vector<double> heights;
    for (int step = -60; step < 60; ++step)
      heights.push_back(ground.top(Vec2(200.01, 200) + along * step + right_of(along) * side));
    EXPECT_LT(std::ranges::max(heights) - std::ranges::min(heights), 0.9) << side;
  }
}

TEST_F(Terrain, ALowerRoadsCuttingLeavesTheGroundUnderAHigherOne) {
  EXPECT_EQ(faults_in(build(R"(world W {
    terrain = terrain { size = [100m, 100m], cell = 1m }
    roads = [route { points = [[40m, 5m, -9m], [40m, 95m, -9m]] }, route { points = [[52m, 5m, 0m], [52m, 95m, 0m]] }]
  })"),
                      {.pieces = 2}),
            "");
}

TEST_F(Terrain, TheHeightmapStaysUnderThePavingHoweverItsCellsAreSplit) {
  constexpr int side = 17;
  write("land.raw",
        raw_of(side, [](int column, int row) { return hills(3 * column, 3 * row) / 4; }));
  for (const char* mesh : {"true", "false"}) {
    const Scene scene = build_folder(fmt::format(R"(world W {{
      terrain = terrain {{ source = "land.raw", size = [480m, 480m], range = 0m .. 256m, mesh = {} }}
      roads = [route {{ points = [[20m, 30m], [200m, 260m], [460m, 300m]] }}, route {{ points = [[300m, 20m], [240m, 450m]] }}] }})",
                                                 mesh));
    EXPECT_EQ(scene.faces({"terrain"}).empty(), mesh[0] == 'f');
    const std::string bytes = read_file("out/heightmap.raw");
    ASSERT_EQ(bytes.size(), 2 * side * side);
    const auto sample = [&](int column, int row) {
      const auto byte = [&](int half) {
        return static_cast<unsigned char>(bytes.at(
            static_cast<std::size_t>(2 * (row * side + column)) + static_cast<std::size_t>(half)));
      };
      return Vec3(30 * column, 30 * row, byte(1) + byte(0) / 256.0);
    };
    Faces both_ways;
    for (int i = 0; i < (side - 1) * (side - 1); ++i) {
      const int column = i % (side - 1);
      const int row = i / (side - 1);
      const std::array cell = {sample(column, row), sample(column + 1, row),
                               sample(column + 1, row + 1), sample(column, row + 1)};
      for (std::size_t first = 0; first < 4; ++first)
        both_ways.push_back({cell[first], cell[(first + 1) % 4], cell[(first + 2) % 4]});
    }
    const Surface heightmap(both_ways);
    for (const Face& face : scene.paving()) {
      for (const Vec3& corner : face) ASSERT_LT(heightmap.top(xy(corner)), corner.z());
    }
  }
}

TEST_F(Terrain, ACuttingBelowTheRangeWidensIt) {
  write("land.raw", raw_of(33, [](int /*column*/, int /*row*/) { return 0; }));
  build_folder(land() +
               "\nworld W { terrain = T, roads = [route { points = [[10m, 50m], [200m, 50m]] }] }");
  EXPECT_THAT(warnings_, HasSubstr("has the range 99m .. 356m"));
  EXPECT_EQ(nlohmann::json::parse(read_file("out/manifest.json"))["heightmap"]["range"][0], 99);
}

}  // namespace
}  // namespace wayside::test
