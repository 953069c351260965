#include "sandbox.hpp"

namespace wayside::test {
namespace {

using Commands = Sandbox;

TEST_F(Commands, HelpAndVersionSucceed) {
  EXPECT_THAT(run({"--version"}).out, testing::MatchesRegex("wayside [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Outcome help = run({"build", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--seed"));
}

TEST_F(Commands, WrongUsageExitsWithTwo) {
  for (const Words& words : std::vector<Words>{{},
                                               {"bild"},
                                               {"build", "a.way"},
                                               {"check"},
                                               {"build", "a.way", "-o", ""},
                                               {"build", "a.way", "-o", "x", "--count", "0"},
                                               {"build", "a.way", "-o", "x", "--seed", "-1"},
                                               {"build", "a.way", "-o", "x", "--set", "A.b"}}) {
    EXPECT_EQ(run(words).status, 2) << testing::PrintToString(words);
  }
}

TEST_F(Commands, BuildChoosesTheWorldOrAsksForAName) {
  const std::string flowers = "flower A {}\nflower B {}\n";
  EXPECT_EQ(build(flowers + "world W { terrain = terrain { size = [8m, 8m] } }").objects.at(0).role,
            "terrain");
  EXPECT_EQ(build(flowers, {"B"}).objects.at(0).rule, "B");
  EXPECT_FALSE(build("import \"roads\"", {"Cobbled"}).faces({"road"}, "Cobbles").empty());
  EXPECT_THAT(refusal(flowers), HasSubstr("name one after the file: A, B"));
  EXPECT_THAT(refusal("flower Poppy {}", {"Popy"}), HasSubstr("did you mean `Poppy`?"));
  EXPECT_THAT(refusal("material M {}"), HasSubstr("world.way:1:1: error: this file has no world"));
}

TEST_F(Commands, CountGivesDifferentSpecimens) {
  std::set<long> widths;
  const Scene roads = build("road R { lane_width = random(2m .. 5m) }", {"--count", "4"});
  for (const Faces& road : pieces_of(roads.paving())) widths.insert(std::lround(area_of(road)));
  EXPECT_EQ(widths.size(), 4);
  EXPECT_EQ(pieces_of(build("bridge B : Arch {}", {"--count", "3"}).faces({"deck"})).size(), 3);
  EXPECT_THAT(refusal("terrain T { size = [8m, 8m] }", {"--count", "2"}),
              HasSubstr("--count is for a flower"));
}

TEST_F(Commands, AMistakeInSetPointsIntoIt) {
  EXPECT_THAT(refusal("flower F {}", {"--set", "F.petls=3"}),
              HasSubstr("--set:1:3: error: this flower has no property `petls`"));
  EXPECT_THAT(refusal("flower F {}", {"--set", "F.length=3"}),
              HasSubstr("--set:1:10: error: `length` must be a length"));
  EXPECT_THAT(refusal("flower F {}", {"--set", "G.length=3m"}),
              HasSubstr("--set:1:1: error: `G` is not a known rule"));
}

TEST_F(Commands, AFileNameInSetIsRelativeToTheRulesFile) {
  write("maps/land.way",
        R"(terrain Land { source = "gone.raw", size = [8m, 8m], range = 5m .. 6m })");
  write("maps/flat.raw", std::string(8, '\0'));
  EXPECT_EQ(
      bounds_of(build("import \"./maps/land.way\"", {"Land", "--set", "Land.source=\"flat.raw\""})
                    .faces({"terrain"}))
          .max()
          .z(),
      5);
}

TEST_F(Commands, CheckReportsOnEveryFile) {
  write("good.way", "flower F {}");
  write("bad.way", "flower F { petls = 1 }");
  EXPECT_EQ(run({"check", "good.way"}).status, 0);
  const Outcome outcome = run({"check", "bad.way", "none.way", "good.way"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              testing::AllOf(HasSubstr("bad.way:1:12: error"), HasSubstr("cannot read none.way")));
}

TEST_F(Commands, ABuildIsSilentUnlessAskedForTimings) {
  build("flower F {}");
  EXPECT_EQ(warnings_, "");
  build("flower F {}", {"--timings"});
  EXPECT_THAT(warnings_,
              testing::ContainsRegex("compile .* ms +100% on one thread\n.*total .* ms .*%"));
}

TEST_F(Commands, TimingsNameEachStageOfPlanning) {
  build("road R {}", {"--timings", "-j", "1"});
  for (const char* stage : {"inputs", "centrelines", "layout", "junctions", "heights", "spans",
                            "surfaces", "pads", "earthworks", "chunks", "total"})
    EXPECT_THAT(warnings_,
                testing::ContainsRegex(fmt::format("\n{} +[0-9.]+ ms +100% on one thread", stage)));
}

TEST_F(Commands, TextStaysTextInDot) {
  write("a.way", R"(route R { id = "a\"]; &lt; \\" })");
  EXPECT_THAT(run({"graph", "a.way"}).out, HasSubstr(R"([label="\"a\"]; &amp;lt; \\\"", shape)"));
}

TEST_F(Commands, FilesAsEditorsSaveThemGiveTheSameBytes) {
  build("flower Mohnblüte {\n  petals = 4 // vier\n}\n");
  const std::string clean = read_file("out.glb");
  build(
      "\xef\xbb\xbf"
      "flower\tMohnblüte\r\n{\r\n\tpetals\u00a0= 4, // vier\r\n}");
  EXPECT_TRUE(read_file("out.glb") == clean);
  EXPECT_THAT(refusal(std::string("\xff\xfe"
                                  "f\0l\0",
                                  6)),
              HasSubstr("save it as UTF-8"));
}

TEST_F(Commands, TheReferencePageIsCurrent) {
  EXPECT_TRUE(run({"reference"}).out == read_file(WAYSIDE_ROOT "/docs/reference.md"))
      << "run: build/wayside reference > docs/reference.md";
}

}  // namespace
}  // namespace wayside::test
