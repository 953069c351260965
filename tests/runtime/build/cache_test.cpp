#include <regex>

#include "dice.hpp"
#include "small_world.hpp"

namespace wayside::test {
namespace {
namespace fs = std::filesystem;

class Cache : public SmallWorld {
 protected:
  /// Builds with the cache, expects what a clean build gives, and says how many chunks it made.
  static int rebuilt(Words options = {}, const std::string& extension = "") {
    build_into("clean/world" + extension, options);
    options.insert(options.end(), {"--cache", "cache", "--timings"});
    const std::string printed = build_into("out/world" + extension, options);
    EXPECT_TRUE(snapshot("out") == snapshot("clean"));
    std::smatch counts;
    EXPECT_TRUE(std::regex_search(printed, counts, std::regex(R"((\d+) of (\d+) chunks came)")))
        << printed;
    return std::stoi(counts[2]) - std::stoi(counts[1]);
  }
};

TEST_F(Cache, AnEditRebuildsOnlyTheChunksThatItReaches) {
  rebuilt();
  write_roads(1400);
  EXPECT_GT(rebuilt(), 0);
  // A flower that asks for the nearest road depends on roads far away.
  write("world.way", std::regex_replace(read_file("world.way"),
                                        std::regex("if ground.road_distance.*else 0"), "0.1"));
  for (const char* extension : {"", ".glb"}) {
    SCOPED_TRACE(extension);
    write_roads(1480);
    write_land(0);
    write_texture(90);
    EXPECT_EQ(rebuilt({}, extension), 6);
    EXPECT_EQ(rebuilt({}, extension), 0);
    write("world.way",
          "// A remark.\nroad Unused { along = [for i in 1 .. 2: lamp()] }\n" +
              std::regex_replace(read_file("world.way"), std::regex("road Unused.*"), ""));
    EXPECT_EQ(rebuilt({}, extension), 0);
    write_land(300);
    EXPECT_THAT(rebuilt({}, extension), testing::AnyOf(1, 2));
    write_roads(1485);
    EXPECT_THAT(rebuilt({}, extension), testing::AllOf(testing::Gt(0), testing::Lt(6)));
    EXPECT_EQ(rebuilt({"--set", "Lane.bridge=Causeway { bay = 9m }"}, extension), 1);
    write_texture(91);
    EXPECT_GT(rebuilt({}, extension), 3);
    EXPECT_THAT(rebuilt({"--set", "Street.sidewalk=1m"}, extension),
                testing::AllOf(testing::Gt(0), testing::Lt(6)));
    for (const Words& options : {Words{"--seed", "2"},
                                 {"--target", "unity"},
                                 {"--set", "Dot.petals=4"},
                                 {"--set", "Concrete.colour=#ff0000"}})
      EXPECT_GT(rebuilt(options, extension), 0) << options[1];
  }
}

TEST_F(Cache, MovingEitherEndOfALongRoadRebuildsOnlyThatEnd) {
  const auto draw = [](double first, double last) {
    std::string points;
    for (int i = 0; i <= 100; ++i)
      points += fmt::format("{}[{}, {}]", i > 0 ? "," : "", 40 + 40 * i,
                            120 + 12 * std::sin(i) +
                                (i == 0     ? first
                                 : i == 100 ? last
                                            : 0));
    write("roads.json", R"({"roads": [{"id": "long", "points": [)" + points + "]}]}");
  };
  write("world.way", R"(import "roads"
    road Lane { max_grade = 45% }
    world W {
      terrain = terrain { size = [4096m, 256m], cell = 4m, height = 9m * noise(scale: 260m) }
      roads = [network { source = "roads.json", preset = Lane },
               network { source = "cross.json", preset = Lane }]
    })");
  write("cross.json",
        R"({"roads": [{"points": [[300, 9], [300, 240]]}, {"points": [[3800, 9], [3800, 240]]}]})");
  draw(0, 0);
  EXPECT_EQ(rebuilt(), 8);
  draw(5, 0);
  EXPECT_EQ(rebuilt(), 1);
  draw(5, 5);
  EXPECT_EQ(rebuilt(), 1);

  // Unless a rule counts from the road's start.
  const Words milestones = {"--set", R"(Lane.along=[for p in points(stretch.path, 90m):
      post(p, square(1m), p.station / 1000) |> part("prop", Concrete)])"};
  rebuilt(milestones);
  draw(0, 5);
  EXPECT_GT(rebuilt(milestones), 4);
}

TEST_F(Cache, RandomEditsGiveWhatACleanBuildDoes) {
  Dice dice(5);
  std::vector<std::array<double, 4>> lines(14);
  const auto draw_line = [&] {
    const Vec2 from(dice.between(50, 2500), dice.between(50, 1500));
    const Vec2 to =
        (from + direction(dice.between(0, 7)) * 450).cwiseMax(20.0).cwiseMin(Vec2(2540, 1520));
    return std::array{from.x(), from.y(), to.x(), to.y()};
  };
  std::ranges::generate(lines, draw_line);
  write("world.way", R"(import "roads"
    world W {
      terrain = terrain { size = [2560m, 1536m], cell = 8m, height = 22m * noise(scale: 260m) }
      roads = [network { source = "roads.json" }]
    })");
  int made = 0;
  for (std::size_t edit = 0; edit < 12; ++edit) {
    lines[edit] = draw_line();
    std::vector<std::string> roads;
    for (const auto& line : lines) {
      roads.push_back(
          fmt::format(R"({{"preset": "{}", "layer": {}, "points": [[{}, {}], [{}, {}]]}})",
                      std::array{"Rural", "Street", "Avenue"}[roads.size() % 3],
                      roads.size() % 5 / 4, line[0], line[1], line[2], line[3]));
    }
    write("roads.json", fmt::format(R"({{"roads": [{}]}})", fmt::join(roads, ",")));
    made += rebuilt();
  }
  EXPECT_LT(made, 12 * 15);
}

TEST_F(Cache, ARuleThatLooksFarAwayStaysRight) {
  const Words far = {
      "--set",
      R"(Street.along=post(stretch.path.start, square(1m), 1m + abs(point(330m, 700m, 0m).clearance)) |> part("prop", Steel))"};
  rebuilt(far);
  write("roads.json", std::regex_replace(read_file("roads.json"), std::regex(R"(\]\}\]\})"),
                                         R"(]}, {"points": [[330, 650, 45], [330, 750, 45]]}]})"));
  EXPECT_GT(rebuilt(far), 0);
  EXPECT_GT(rebuilt(far), 0) << "such a chunk is never taken from the cache";
}

TEST_F(Cache, AScatterThatLooksFarAwayStaysRight) {
  const Words far = {"--set",
                     "Moor.scatter=[scatter { species = [Dot], spacing = 40m, scale = "
                     "drape(point(1520m, 760m)).height / 80m }]"};
  rebuilt(far);
  write_land(900);
  EXPECT_EQ(rebuilt(far), 6);
}

/// Whatever a rule sets that can show in a chunk, its key must notice.
TEST_F(Cache, NoPropertyOfARoadLeavesAStaleChunk) {
  rebuilt();
  for (const char* setting :
       {"lane_width=3m", "crown=4%", "kerb=20cm", "verge=1m", "one_way=true", "drive_on=\"left\"",
        "priority=9", "kerb_radius=3m", "cut_slope=50%", "kerb_surface=Stone", "paint=Steel",
        "stop_lines=false", "crosswalks=false", "markings=[marking { dash = 1m, gap = 2m }]",
        "along=[]", "at_junctions=lamp() |> place(arm.path.end)"})
    rebuilt({"--set", fmt::format("Street.{}", setting)});
}

TEST_F(Cache, DamageToItOrToTheOutputDoesNoHarm) {
  rebuilt();
  write("out/world/chunk_0_0.glb", read_file("out/world/chunk_0_0.glb").replace(900, 1, "?"));
  fs::remove("out/world/chunk_1_0.glb");
  EXPECT_EQ(rebuilt({"--force"}), 0);
  Dice dice(1);
  for (int round = 0; round < 6; ++round) {
    std::string other = "short";
    for (const auto& [name, bytes] : snapshot("cache/wayside")) {
      const double fate = dice.between(0, 1);
      std::string damaged = bytes;
      damaged[static_cast<std::size_t>(dice.between(0, 0.99) *
                                       static_cast<double>(bytes.size()))] ^= 1;
      if (fate < 0.3)
        write("cache/wayside/" + name, fate < 0.1   ? damaged
                                       : fate < 0.2 ? bytes.substr(0, bytes.size() / 2)
                                                    : other);
      other = bytes.empty() ? other : bytes;
    }
    fs::remove_all("out");
    EXPECT_GT(rebuilt(), 0);
    fs::remove_all("cache");
    rebuilt();
  }
}

TEST_F(Cache, BuildsMayShareItAndItKeepsToItsSize) {
  write("cache/mine.entry", std::string(3 << 20, 'x'));
  shell(
      fmt::format("for n in 1 2 3 4; do {} --cache cache --cache-size 2 --seed $((n % 2)) -o out$n "
                  "& done; wait",
                  command));
  for (const char* number : {"1", "2", "3", "4"}) {
    build_into("clean", {"--seed", std::to_string(std::stoi(number) % 2)});
    EXPECT_TRUE(snapshot(fmt::format("out{}", number)) == snapshot("clean")) << number;
  }
  std::size_t size = 0;
  for (const auto& [name, bytes] : snapshot("cache/wayside")) size += bytes.size();
  EXPECT_THAT(size, testing::AllOf(testing::Gt(0), testing::Le(2 << 20)));
  EXPECT_TRUE(fs::exists("cache/mine.entry"));
  EXPECT_THAT(build_into("out", {"--cache", "land.raw"}), HasSubstr("cannot write to the cache"));
}

}  // namespace
}  // namespace wayside::test
