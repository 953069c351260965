#include "sandbox.hpp"

namespace wayside::test {
namespace {

namespace fs = std::filesystem;
using testing::Not;

/// The library `lib`, and beside it files that are not its own.
class Libraries : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("private/grid.asc", grid);
    shell("gdal_translate -q -ot Byte private/grid.asc private/photo.png");
    for (const char* name : {"private/notes.txt", "private/notes.way", "library/notes.way"})
      write(name, "secret words");
    write("lib/own/grid.asc", grid);
    fs::copy_file("private/photo.png", "lib/own/photo.png");
    fs::create_directory_symlink("../private", "lib/door");
    fs::create_directory_symlink("own", "lib/alias");
  }

  static void expect_refused(const std::string& library) {
    write("lib/theirs.way", library);
    for (const Words& options : {Words{"-I", "lib"}, {"-I", "./lib/", "--shard", "1/1"}}) {
      EXPECT_THAT(refusal(mine, options),
                  AllOf(HasSubstr("only from beneath its own folder"), Not(HasSubstr("secret"))))
          << library;
    }
  }

  static std::string textured(const std::string& image) {
    return fmt::format(
        R"(world Theirs {{ terrain = terrain {{ size = [9m, 9m], material = material {{ texture = "{}" }} }} }})",
        image);
  }

  static constexpr const char* mine = "import \"theirs\"\nworld Mine : Theirs {}";
  static constexpr const char* grid =
      "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 2 3 4";
};

TEST_F(Libraries, ReadNothingOutsideTheirFolder) {
  for (const std::string& folder :
       Words{"../private", "door", "own/../../private", "../library", fs::absolute("private")}) {
    expect_refused(textured(folder + "/photo.png"));
    expect_refused(fmt::format("import \"./{}/notes.way\"\nworld Theirs {{}}",
                               fs::path(folder).is_absolute() ? "door" : folder));
    for (
        const char* world : {
            R"(roads = [network {{ source = "{}/notes.txt" }}])",
            R"(terrain = terrain {{ source = "{}/grid.asc" }})",
            R"(terrain = terrain {{ tiles = ["own/grid.asc", "{}/grid.asc"] }})",
            R"(roads = [streets {{ area = [[0m, 0m], [300m, 300m]], edits = "{}/notes.txt" }}])",
            R"(roads = [route {{ points = [[0m, 0m], [9m, 0m]], preset = road {{ along = mesh("{}/notes.txt") }} }}])",
            R"(terrain = terrain {{ size = [9m, 9m] }}, scatter = [scatter {{ species = [flower {{ masks = [mask {{ image = "{}/photo.png" }}] }}] }}])",
        })
      expect_refused("world Theirs { " + fmt::format(fmt::runtime(world), folder) + " }");
  }
}

TEST_F(Libraries, CannotLeaveItThroughImportsOrSidecars) {
  expect_refused("import \"own/../../private/notes\"\nworld Theirs {}");
  write("lib/own/inner.way", textured("../../private/photo.png"));
  expect_refused("import \"./own/inner.way\"\nworld Theirs : Theirs {}");
  fs::create_symlink("../../private/notes.txt", "lib/own/grid.prj");
  expect_refused(R"(world Theirs { terrain = terrain { source = "own/grid.asc" } })");

  fs::create_symlink("../private/notes.txt", "lib/leak.way");
  EXPECT_THAT(refusal("import \"leak\"", {"-I", "lib"}), Not(HasSubstr("secret")));
  EXPECT_THAT(run({"diff", "lib", "lib"}).err, Not(HasSubstr("secret")));
}

TEST_F(Libraries, ReadTheirOwnFilesAndWhatTheUserHandsThem) {
  fs::create_directory_symlink("lib", "linked");
  write("lib/theirs.way", textured("alias/photo.png") +
                              "\nfn paint(image) = material { texture = image }"
                              "\nroute Way { id = \"../up\", points = [[0m, 0m], [9m, 0m]] }");
  EXPECT_NE(build(mine, {"-I", "linked"}).objects.at(0).texture, "");
  const Scene scene = build(R"(import "theirs"
    world Mine { terrain = terrain { size = [9m, 9m], material = paint("private/photo.png") }, roads = [Way] })",
                            {"-I", "lib", "--cache", "cache"});
  EXPECT_EQ(scene.with_role("terrain").at(0).texture, read_file("private/photo.png"));
}

}  // namespace
}  // namespace wayside::test
