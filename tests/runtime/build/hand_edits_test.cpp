#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>

#include "compiler/lower/compile.hpp"
#include "runtime/build/build.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

namespace fs = std::filesystem;

using HandEdits = Sandbox;

std::string world(int metres) {
  return fmt::format(R"(world W {{
    terrain = terrain {{ size = [{}m, 100m], height = 3m * noise(scale: 90m) }}
    roads = [route {{ points = [[10m, 50m], [{}m, 50m]] }}]
  }})",
                     metres, metres - 10);
}

/// Changes one byte, and so not the size.
void edit(const fs::path& file) {
  std::string bytes = read_file(file);
  const std::size_t at = bytes.rfind('1');
  ASSERT_NE(at, std::string::npos) << file;
  bytes[at] = '2';
  std::ofstream(file, std::ios::binary) << bytes;
}

TEST_F(HandEdits, NoEditedFileIsReplacedOrRemovedWithoutForce) {
  build_folder(world(300), {"--target", "godot"});
  const auto clean = snapshot("out");
  build_folder(world(600));
  for (const auto& [name, bytes] : snapshot("out")) {
    build_folder(world(600), {"--cache", "cache"});
    edit("out/" + name);
    EXPECT_THAT(refusal(world(300), {"--target", "godot"}),
                HasSubstr(fmt::format("will not {} out/{}: it has changed since it was built",
                                      clean.contains(name) ? "replace" : "remove", name)));
    EXPECT_EQ(run({"build", "world.way", "-o", "out", "--cache", "cache"}).status, 1) << name;
    build_folder(world(300), {"--target", "godot", "--force"});
    EXPECT_TRUE(snapshot("out") == clean) << name;
  }
}

TEST_F(HandEdits, OneMessageNamesThemAll) {
  build_folder(world(300));
  edit("out/roads.json");
  edit("out/chunk_0_0.glb");
  write("out/chunk_2_0.glb", "a designer's own");
  EXPECT_THAT(refusal(world(600)),
              testing::AllOf(HasSubstr("out/roads.json"), HasSubstr("out/chunk_0_0.glb"),
                             HasSubstr("out/chunk_2_0.glb: no earlier build wrote it"),
                             HasSubstr("--force")));
}

TEST_F(HandEdits, ADeletedFileAndOtherLineEndsAreNoEdits) {
  build_folder(world(300));
  const auto clean = snapshot("out");
  fs::remove("out/chunk_0_0.glb");
  for (const char* name : {"out/roads.json", "out/manifest.json"})
    write(name, std::regex_replace(read_file(name), std::regex("\n"), "\r\n"));
  build_folder(world(300));
  EXPECT_TRUE(snapshot("out") == clean);
}

TEST_F(HandEdits, AnEditOutlivesAKilledBuild) {
  build_folder(world(300));
  const auto hashes = nlohmann::json::parse(read_file("out/manifest.json"))["hashes"];
  fs::remove("out/manifest.json");
  std::string journal;
  for (const auto& [name, hash] : hashes.items())
    journal += fmt::format("{}/{}\n", name, hash.get<std::string>());
  write("out/.wayside-journal", journal);
  edit("out/roads.json");
  EXPECT_THAT(refusal(world(600)),
              testing::AllOf(HasSubstr("roads.json: it has changed"), Not(HasSubstr(".glb"))));
}

TEST_F(HandEdits, ForceSparesTheInputs) {
  write("out/roads.json", R"({"roads": [{"points": [[0, 0], [50, 0]]}]})");
  EXPECT_THAT(
      refusal(R"(world W { roads = [network { source = "out/roads.json" }] })", {"--force"}),
      HasSubstr("it is an input of this build"));
}

TEST_F(HandEdits, JoinRefusesAnyDamagedFileAndKeepsEdits) {
  write("world.way", world(600));
  const Words join = {"join", "one", "two", "-o", "out"};
  ASSERT_EQ(run({"build", "world.way", "-o", "one", "--shard", "1/2"}).err, "");
  ASSERT_EQ(run({"build", "world.way", "-o", "two", "--shard", "2/2"}).err, "");
  for (const auto& [name, bytes] : snapshot("one")) {
    edit("one/" + name);
    EXPECT_THAT(run(join).err, HasSubstr(name + " is not as its shard wrote it"));
    EXPECT_FALSE(fs::exists("out"));
    write("one/" + name, bytes);
  }
  ASSERT_EQ(run(join).err, "");
  edit("out/roads.json");
  EXPECT_THAT(run(join).err, HasSubstr("out/roads.json: it has changed"));
  EXPECT_EQ(run({"join", "one", "two", "-o", "out", "--force"}).err, "");
}

TEST_F(HandEdits, ADepfileCannotBePartOfTheOutput) {
  build_folder(world(300));
  build(world(300));
  fs::create_symlink("out.glb", "link.d");
  const auto before = snapshot(".");
  for (const auto& [output, depfile] : {std::pair("out.glb", "out.glb"),
                                        {"new.glb", "./new.glb"},
                                        {"out.glb", "link.d"},
                                        {"out", "out/manifest.json"},
                                        {"out/", "out/../out/roads.json"}}) {
    EXPECT_THAT(run({"build", "world.way", "-o", output, "--depfile", depfile}).err,
                HasSubstr("is part of the output"));
  }
  EXPECT_EQ(run({"build", "world.way", "-o", "new", "--depfile", "new"}).status, 1);
  EXPECT_TRUE(snapshot(".") == before);
  const std::string stem(220, 'a');
  EXPECT_EQ(run({"build", "world.way", "-o", stem + ".glb", "--depfile", stem + ".d"}).err, "");
  EXPECT_EQ(run({"build", "world.way", "-o", "out", "--depfile", "out/world.d"}).err, "");
}

TEST_F(HandEdits, ACallerCanStopABuildThatHasADepfile) {
  write("world.way", world(300));
  Sources sources;
  Diagnostics diagnostics;
  const auto program = compile({.file = "world.way"}, sources, diagnostics);
  const BuildOptions options{
      .output = "out", .depfile = "world.d", .before_commit = [] { throw Error("stopped"); }};
  EXPECT_THROW(wayside::build(*program, rule_to_build(*program), options, sources, diagnostics),
               Error);
  EXPECT_EQ(snapshot(".").size(), 1);
}

}  // namespace
}  // namespace wayside::test
