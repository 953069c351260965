// `releases/` holds files exactly as each release shipped or wrote them. They never change.

#include <nlohmann/json.hpp>

#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

class Release_0_2_1 : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    fs::copy(WAYSIDE_ROOT "/tests/releases/0.2.1", ".", fs::copy_options::recursive);
  }

  static void expect_sound(const std::string& file, const Words& roles) {
    const Outcome outcome = run({"build", file, "-o", "out.glb"});
    ASSERT_EQ(outcome.err, "") << file;
    const Scene scene("out.glb");
    EXPECT_EQ(faults_in(scene, {.pieces = std::nullopt}), "") << file;
    for (const std::string& role : roles)
      EXPECT_FALSE(scene.with_role(role).empty()) << file << ' ' << role;
  }
};

TEST_F(Release_0_2_1, ItsExamplesBuild) {
  expect_sound("examples/gorge.way", {"terrain", "road", "deck", "arch", "flower"});
  expect_sound("examples/meadow.way", {"terrain", "road", "flower"});
  expect_sound("examples/presets.way", {"road", "sidewalk", "marking"});
  expect_sound("examples/town.way", {"terrain", "road", "junction"});
}

TEST_F(Release_0_2_1, ItsTutorialBuilds) {
  expect_sound("tutorial/land.way", {"terrain"});
  expect_sound("tutorial/crossing.way", {"road", "deck", "pier"});
  expect_sound("tutorial/town.way", {"junction", "deck"});
  expect_sound("tutorial/world.way", {"junction", "deck", "flower"});
}

TEST_F(Release_0_2_1, ItsStarterProjectBuilds) {
  expect_sound("starter/world.way", {"terrain", "junction", "deck", "flower"});
}

TEST_F(Release_0_2_1, TheRoadFileThatItWroteBuildsTheSameRoads) {
  ASSERT_EQ(run({"build", "starter/world.way", "-o", "drawn.glb"}).err, "");
  fs::copy_file("starter/out/roads.json", "starter/roads.json",
                fs::copy_options::overwrite_existing);
  ASSERT_EQ(run({"build", "starter/world.way", "-o", "written.glb"}).err, "");
  EXPECT_TRUE(Scene("written.glb").paving() == Scene("drawn.glb").paving());
}

TEST_F(Release_0_2_1, ItsOutputFolderTakesANewBuild) {
  const Json manifest = Json::parse(read_file("starter/out/manifest.json"));
  ASSERT_FALSE(manifest.contains("hashes"));
  for (const Json& name : manifest["files"])
    write("starter/out/" + name.get<std::string>(), "as that release wrote it");
  for (const char* output : {"starter/out", "clean"})
    ASSERT_EQ(run({"build", "starter/world.way", "-o", output, "--target", "godot"}).err, "");
  EXPECT_TRUE(snapshot("starter/out") == snapshot("clean"));
}

}  // namespace
}  // namespace wayside::test
