#include <nlohmann/json.hpp>

#include "dice.hpp"
#include "small_world.hpp"

namespace wayside::test {
namespace {
namespace fs = std::filesystem;
using testing::Not;

using Pipeline = SmallWorld;

TEST_F(Pipeline, MakeAndNinjaBuildAgainOnlyWhenAnInputChanges) {
  write(
      "Makefile",
      fmt::format("my\\ out/manifest.json:\n\t{} -o 'my out' --depfile world.d\n-include world.d\n",
                  command));
  write("build.ninja", fmt::format("rule way\n  command = {} -o $out --depfile $out.d\n  depfile = "
                                   "$out.d\n  deps = gcc\nbuild a$:$ b.glb: way\n",
                                   command));
  for (const char* tool : {"make", "ninja"}) {
    const auto builds = [&] { return shell(tool).find("wayside build") != std::string::npos; };
    EXPECT_TRUE(builds()) << tool;
    EXPECT_FALSE(builds()) << tool;
    for (const char* input :
         {"my styles/lanes.way", "my styles/tar: dry.png", "land.raw", "roads.json", "world.way"}) {
      fs::last_write_time(input, fs::file_time_type::clock::now());
      EXPECT_TRUE(builds()) << tool << input;
      EXPECT_FALSE(builds()) << tool << input;
    }
  }
  write("my styles/lanes.way", "import \"roads\"\nroad Lane {}");
  fs::remove("my styles/tar: dry.png");
  EXPECT_THAT(shell("make"), HasSubstr("wayside build"));
}

TEST_F(Pipeline, CMakeBuildsAgainOnlyWhenAnInputChanges) {
  const Words inputs = {"game/a#1 $x.way", "game/c#/b$.way", "game/c#/d: e&f.way"};
  write(inputs[0], "import \"b$\"\nterrain T : U {}");
  write(inputs[1], "import \"./d: e&f.way\"\nterrain U : V {}");
  write(inputs[2], "terrain V { size = [9m, 9m] }");
  write("game/CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.25)
    project(Game NONE)
    add_executable(wayside::wayside IMPORTED)
    find_program(program wayside)
    set_property(TARGET wayside::wayside PROPERTY IMPORTED_LOCATION ${{program}})
    include("{}/cmake/add_world.cmake")
    wayside_add_world(w SOURCE "a#1 $x.way" OUTPUT "o#$ut" INCLUDE "c#"))",
                                           WAYSIDE_ROOT));
  for (const char* generator : {"Ninja", "Unix Makefiles"}) {
    SCOPED_TRACE(generator);
    shell(fmt::format("rm -rf b && cmake -S game -B b -G '{}'", generator));
    const auto builds_once = [] {
      return shell("cmake --build b").find("Building world") != std::string::npos &&
             shell("cmake --build b").find("Building world") == std::string::npos;
    };
    EXPECT_TRUE(builds_once());
    for (const std::string& input : inputs) {
      fs::last_write_time(input, fs::file_time_type::clock::now());
      EXPECT_TRUE(builds_once()) << input;
    }
    fs::remove_all("b/o#$ut");
    EXPECT_TRUE(builds_once());
    shell("cmake --build b --target clean");
    EXPECT_TRUE(fs::exists("b/o#$ut/manifest.json"));
  }
}

TEST_F(Pipeline, ANameInADepfileStaysAName) {
  write("Makefile",
        "out.glb:\n\twayside build world.way -o out.glb --depfile world.d\n-include world.d\n");
  write("$(shell touch oops)#1%.way", "flower F {}");
  write("world.way", "import \"./$(shell touch oops)#1%.way\"\nflower G : F {}");
  shell("make");
  EXPECT_THAT(shell("make"), HasSubstr("up to date"));
  EXPECT_FALSE(fs::exists("oops"));
  write("a;b.way", "flower F {}");
  EXPECT_THAT(refusal("import \"./a;b.way\"\nflower G : F {}", {"--depfile", "world.d"}),
              HasSubstr("a depfile cannot name a;b.way"));
  EXPECT_THAT(refusal("flower G {}", {"--depfile", "world.way"}), HasSubstr("it is an input"));
}

TEST_F(Pipeline, WarningsCanStopABuildAndComeAsJson) {
  const std::string printed = refusal(
      "world W {\n  terrain = terrain { size = [50m, 50m] }\n  roads = [route { points = [[9m, "
      "9m], [90m, 9m]] }]\n}",
      {"--warnings-as-errors", "--diagnostics", "json"});
  const std::size_t line_end = printed.find('\n');
  EXPECT_EQ(nlohmann::json::parse(printed.substr(0, line_end))["severity"], "error");
  const auto warning = nlohmann::json::parse(printed.substr(line_end));
  EXPECT_EQ(warning["severity"], "warning");
  EXPECT_THAT(warning["message"], HasSubstr("runs off the terrain"));
  EXPECT_EQ(fmt::format("{}:{}:{}", warning["file"].get<std::string>(), warning["line"].dump(),
                        warning["column"].dump()),
            "world.way:3:12");
}

TEST_F(Pipeline, JsonMessagesCountLinesAndColumnsFarIntoAFile) {
  std::string text = std::string(3000, '\n') + "let a = \"";
  for (int i = 0; i < 2000; ++i) text += "é";
  write("far.way", text + "\", let b = c");
  const auto error = nlohmann::json::parse(run({"check", "far.way", "--diagnostics", "json"}).err);
  EXPECT_EQ(error["line"], 3001);
  EXPECT_EQ(error["column"], 2021);
  EXPECT_EQ(error["end_column"], 2022);
}

TEST_F(Pipeline, LinesThatEndInCrAloneAreNamedAsTheCause) {
  write("mac.way", "flower F {\r  petals = 5\r  length = 1cm\r}\r");
  EXPECT_THAT(run({"check", "mac.way"}).err,
              testing::StartsWith("mac.way:1:1: error: this file's lines end in CR alone"));
}

TEST_F(Pipeline, ShardsJoinIntoTheWholeBuild) {
  for (const auto& [count, target] : {std::pair(4, "any"), {9, "unreal"}}) {
    build_into("whole", {"--target", target});
    shell(fmt::format("'{}/examples/shards.sh' world.way joined {} -I 'my styles' --target {}",
                      WAYSIDE_ROOT, count, target));
    EXPECT_TRUE(snapshot("joined") == snapshot("whole")) << count;
  }
}

TEST_F(Pipeline, ShardsThatDoNotBelongTogetherAreRefused) {
  build_into("one", {"--shard", "1/2"});
  build_into("two", {"--shard", "2/2"});
  build_into("whole");
  write_roads(1400);
  build_into("later", {"--shard", "2/2"});
  const auto joining = [](Words shards) {
    shards.insert(shards.begin(), {"join", "-o", "out"});
    const Outcome outcome = run(shards);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_FALSE(fs::exists("out"));
    return outcome.err;
  };
  EXPECT_THAT(joining({"one"}), HasSubstr("shard 2 of 2 is missing"));
  EXPECT_THAT(joining({"one", "one"}), HasSubstr("both shard 1"));
  EXPECT_THAT(joining({"one", "later"}), HasSubstr("different builds"));
  EXPECT_THAT(joining({"whole"}), HasSubstr("not built with --shard"));
  fs::resize_file("two/chunk_1_0.glb", 100);
  EXPECT_THAT(joining({"one", "two"}), HasSubstr("chunk_1_0.glb is not as its shard wrote it"));
  for (const char* shard : {"0/2", "3/2", "1", "a/b"})
    EXPECT_EQ(run({"build", "world.way", "-o", "out", "--shard", shard}).status, 2) << shard;
}

TEST_F(Pipeline, AKilledBuildLeavesNoPartialFile) {
  std::array<std::map<std::string, std::string>, 2> whole;
  std::array<std::string, 2> commands;
  for (std::size_t i = 0; i < 2; ++i) {
    commands[i] =
        fmt::format("{} -o out --cache cache --cache-size 3 {}", command,
                    i == 0 ? "" : "--target godot --set Moor.terrain=none --set Moor.scatter=[]");
    write("out/chunk_0_0.glb.meta", "guid: 1");
    shell(commands[i]);
    whole[i] = snapshot("out");
  }
  Dice dice(3);
  for (std::size_t round = 0; round < 100; ++round) {
    if (round % 4 == 0)
      fs::remove("out/manifest.json"), fs::remove("out/roads.json"),
          fs::remove("out/heightmap.raw"), shell("rm -f out/*.glb out/*.png");
    shell(fmt::format("timeout -s KILL {:.4f} {} || true", dice.between(0.005, 0.07),
                      commands[round % 2]));
    for (const auto& [name, bytes] : snapshot("out")) {
      const auto has = [&, &file = name, &own = bytes](const auto& files) {
        return files.contains(file) && files.at(file) == own;
      };
      ASSERT_TRUE(name.starts_with('.') || std::ranges::any_of(whole, has)) << name << round;
    }
    shell(commands[1 - round % 2]);
    ASSERT_TRUE(snapshot("out") == whole[1 - round % 2]) << round;
  }
}

TEST_F(Pipeline, ABuildKilledWhileItNamesItsFilesIsClearedUp) {
  build_into("clean");
  write("out/roads.json", "of another build");
  write("out/chunk_9_9.glb", "of another build");
  write("out/.wayside-journal", "roads.json\nchunk_9_9.glb\n../land.raw\n");
  build_into("out");
  EXPECT_TRUE(snapshot("out") == snapshot("clean"));
  EXPECT_TRUE(fs::exists("land.raw"));
}

TEST_F(Pipeline, DescribeSaysWhereEachValueWasSet) {
  const std::string text =
      run({"describe", "world.way", "Lane", "-I", "my styles", "--set", "Rural.lanes=3"}).out;
  EXPECT_THAT(text, testing::StartsWith("road Lane  // my styles/lanes.way:2\n"));
  for (const char* line :
       {"lanes = 3 +// --set:1\n", "max_grade = 9% +// <wayside>/rules/roads.way:",
        "width = 10.75m +// <wayside>/stdlib/kinds/roads.way:",
        "surface = material . texture = \"tar: dry.png\" . +// my styles/lanes.way:2"})
    EXPECT_THAT(text, testing::ContainsRegex(line));
}

TEST_F(Pipeline, DiffNamesRulesPropertiesAndChunks) {
  fs::copy("my styles", "new");
  write("new/lanes.way", "// Tidied.\n" + read_file("new/lanes.way"));
  EXPECT_EQ(run({"diff", "my styles", "new", "--world", "world.way"}).out,
            "no rule changes\n0 of 6 chunks change\n");
  write("new/lanes.way",
        "import \"roads\"\nroad Lane : Rural { max_cut = 11m, surface = material { texture = "
        "\"tar: dry.png\" } }\nroad Path {}");
  EXPECT_EQ(run({"diff", "my styles", "new"}).out,
            "lanes.way: road Lane\n  max_cut: 10m -> 11m\n+ lanes.way: road Path\n");

  write("other.way",
        read_file("world.way") + "\nroad Street : Street { sidewalk_surface = Cobbles }");
  const std::string text = run({"diff", "world.way", "other.way", "-I", "my styles"}).out;
  EXPECT_THAT(text, HasSubstr("road Street\n"));
  EXPECT_THAT(text, testing::EndsWith("of 6 chunks change\n  chunk_2_0\n  chunk_2_1\n"));
  EXPECT_THAT(text, Not(HasSubstr("flower Dot")));
}

TEST_F(Pipeline, TheShellCompletesCommandsOptionsAndTheirValues) {
  const auto completions = [](const char* words) {
    return shell(fmt::format(
        R"sh(bash -c 'eval "$(wayside completion)"; COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _wayside; echo "${{COMPREPLY[*]}}"')sh",
        words));
  };
  EXPECT_EQ(completions("wayside d"), "describe diff\n");
  EXPECT_EQ(completions("wayside build --cac"), "--cache --cache-size\n");
  EXPECT_EQ(completions("wayside build --target un"), "unity unreal\n");
  EXPECT_THAT(run({"man"}).out, HasSubstr("\\-\\-depfile"));
}

}  // namespace
}  // namespace wayside::test
