#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

namespace fs = std::filesystem;

using Examples = Sandbox;

TEST_F(Examples, BuildWithoutWarningOrFault) {
  for (const fs::directory_entry& example : fs::directory_iterator(WAYSIDE_ROOT "/examples")) {
    if (example.path().extension() != ".way") continue;
    const Outcome outcome = run({"build", example.path(), "-o", "out.glb"});
    ASSERT_EQ(outcome.err, "");
    EXPECT_EQ(faults_in(Scene("out.glb"), {.pieces = std::nullopt}), "") << example;
  }
}

TEST_F(Examples, GiveTheSameBytesOnAnyNumberOfThreads) {
  for (const std::string threads : {"1", "8"}) {
    for (const char* output : {"/folder", "/one.glb"}) {
      const std::string example = WAYSIDE_ROOT "/examples/gorge.way";
      ASSERT_EQ(run({"build", example, "-j", threads, "-o", threads + output}).status, 0);
    }
  }
  EXPECT_GT(snapshot("1").size(), 10);
  EXPECT_TRUE(snapshot("1") == snapshot("8"));
}

TEST_F(Examples, TheShippedLibrariesHaveNoMistake) {
  for (const fs::directory_entry& library : fs::directory_iterator(WAYSIDE_ROOT "/rules"))
    EXPECT_EQ(run({"check", library.path()}).err, "");
}

/// Each block of `way` code in the docs that names no other file gives sound geometry.
/// tests/tools/docs.test.js runs all blocks.
TEST_F(Examples, TheCodeInTheDocsBuilds) {
  std::vector<fs::path> pages = {fs::directory_iterator(WAYSIDE_ROOT "/docs"),
                                 fs::directory_iterator()};
  pages.emplace_back(WAYSIDE_ROOT "/README.md");
  int blocks = 0;
  for (const fs::path& page : pages) {
    const std::string text = page.extension() == ".md" ? read_file(page) : "";
    for (std::size_t at = text.find("```way\n"); at != std::string::npos;
         at = text.find("```way\n", at), ++blocks) {
      at += 7;
      const std::string rules = text.substr(at, text.find("```", at) - at);
      if (testing::Value(rules, testing::ContainsRegex(R"(\.[a-z]+")"))) continue;
      EXPECT_EQ(faults_in(build(rules), {.pieces = std::nullopt}) + warnings_, "") << page << '\n'
                                                                                   << rules;
    }
  }
  EXPECT_GT(blocks, 3);
}

}  // namespace
}  // namespace wayside::test
