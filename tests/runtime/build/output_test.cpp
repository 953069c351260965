#include <sys/resource.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "sandbox.hpp"

namespace wayside::test {
namespace {

namespace fs = std::filesystem;

using Output = Sandbox;

std::string land(int metres) {
  return fmt::format("terrain T {{ size = [{}m, 100m], height = 9m * noise(scale: 30m) }}", metres);
}

TEST_F(Output, TheManifestListsWhatIsThere) {
  const Scene scene = build_folder(land(600));
  const auto manifest = nlohmann::json::parse(read_file("out/manifest.json"));
  auto files = manifest["files"].get<std::set<std::string>>();
  files.insert("manifest.json");
  std::set<std::string> found;
  for (const auto& [name, bytes] : snapshot("out")) found.insert(name);
  EXPECT_EQ(files, found);
  EXPECT_EQ(manifest["chunks"].size(), 3);
  EXPECT_EQ(manifest["counts"]["terrain"]["triangles"], scene.faces({"terrain"}).size());
  EXPECT_NEAR(manifest["bounds"]["max"][2].get<double>(),
              bounds_of(scene.faces({"terrain"})).max().z(), 0.002);
}

TEST_F(Output, OneFileHoldsWhatTheFolderDoes) {
  EXPECT_TRUE(build(land(600)).faces({"terrain"}) == build_folder(land(600)).faces({"terrain"}));
}

TEST_F(Output, ARebuildTouchesOnlyWhatChanged) {
  build_folder(land(600));
  write("out/chunk_2_0.glb.meta", "the engine's");
  const auto long_ago = fs::last_write_time("out/chunk_0_0.glb") - std::chrono::hours(5);
  fs::last_write_time("out/chunk_0_0.glb", long_ago);
  build_folder(land(400));
  EXPECT_EQ(fs::last_write_time("out/chunk_0_0.glb"), long_ago);
  EXPECT_FALSE(fs::exists("out/chunk_2_0.glb"));
  EXPECT_EQ(read_file("out/chunk_2_0.glb.meta"), "the engine's");
}

TEST_F(Output, AManifestCannotPointOutsideItsFolder) {
  write("precious.txt", "mine");
  write("out/manifest.json", R"({"format": "wayside", "files": ["../precious.txt"]})");
  build_folder(land(100));
  EXPECT_EQ(read_file("precious.txt"), "mine");
}

TEST_F(Output, NeitherInputsNorOthersFilesAreReplaced) {
  write("out/roads.json", R"({"roads": [{"points": [[0, 0], [50, 0]]}]})");
  EXPECT_THAT(refusal(R"(world W { roads = [network { source = "out/roads.json" }] })"),
              HasSubstr("out/roads.json: it is an input of this build"));
  EXPECT_THAT(refusal(land(100)), HasSubstr("out/roads.json: no earlier build wrote it"));
}

TEST_F(Output, AFailedWriteLeavesEarlierOutputAsItWas) {
  build_folder(land(100));
  build(land(100));
  write("world.way", land(900));
  const auto before = snapshot(".");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{30'000, usual.rlim_max};
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  for (const char* output : {"out", "out.glb", "new/folder"}) {
    setrlimit(RLIMIT_FSIZE, &full);
    const Outcome outcome = run({"build", "world.way", "-o", output});
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                HasSubstr(fmt::format("world.way:1:9: error: cannot write {}", output)));
    EXPECT_TRUE(snapshot(".") == before) << output;
  }
}

TEST_F(Output, WhatAKilledBuildLeftIsClearedAway) {
  write("out/.wayside-.tmp/0.tmp", "half a chunk");
  build_folder(land(100));
  EXPECT_FALSE(fs::exists("out/.wayside-.tmp"));
}

TEST_F(Output, AFarWorldKeepsItsPrecision) {
  const auto road = [&](double east) {
    return build(fmt::format("world W {{ roads = [route {{ points = [[{0}m, 0m], [{0}m + 30m, 7m], "
                             "[{0}m + 50m, 40m]] }}] }}",
                             east))
        .paving();
  };
  const Faces near = road(100);
  const Faces far = road(5'120'100);
  ASSERT_EQ(near.size(), far.size());
  for (std::size_t i = 0; i < near.size(); ++i)
    EXPECT_LT((far[i][0] - near[i][0] - Vec3(5'120'000, 0, 0)).norm(), 0.002);
}

}  // namespace
}  // namespace wayside::test
