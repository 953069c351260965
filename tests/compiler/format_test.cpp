#include "dice.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {
namespace fs = std::filesystem;

class Format : public Sandbox {
 protected:
  static std::string formatted(std::string_view text) {
    write("a.way", text);
    EXPECT_EQ(run({"fmt", "a.way"}).err, "") << text;
    EXPECT_EQ(run({"fmt", "--check", "a.way"}).err, "") << "it is not idempotent";
    return read_file("a.way");
  }
};

TEST_F(Format, SpacesAndIndentsAreItsOwnAndLinesAndCommentsTheAuthors) {
  EXPECT_EQ(formatted(R"(

import   "roads"  as r // the library  
road A:r.Rural{lanes=2,median=-  -1m,}



bridge B {

/// How many.
      param  n :[ whole ]=[1,
  2,  // two
  ]   in 1..9
  fn f( a,b=1m, )=
  a|>g( x:b )[0]
	|> h()
let c=if not a
then [for i in 1..n if i>1:
i*-2]
else if b then 1
else   2
    // at the end

})"),
            R"(import "roads" as r // the library
road A : r.Rural { lanes = 2, median = --1m }

bridge B {
  /// How many.
  param n: [whole] = [1
    2 // two
  ] in 1 .. 9
  fn f(a, b = 1m) =
    a |> g(x: b)[0]
      |> h()
  let c = if not a
    then [for i in 1 .. n if i > 1:
      i * -2]
    else if b then 1
    else 2
  // at the end
}
)");
}

TEST_F(Format, ItKeepsHowAFileWasSavedAndLeavesABrokenOneAlone) {
  write("real.way", "\xef\xbb\xbf// größe\r\nflower F{\r\n\tpetals=3}");
  fs::permissions("real.way", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.way", "link.way");
  EXPECT_THAT(run({"fmt", "--check", "link.way"}).err,
              HasSubstr("link.way:2:9: error: this is not formatted"));
  EXPECT_EQ(run({"fmt", "link.way"}).status, 0);
  EXPECT_EQ(read_file("real.way"), "\xef\xbb\xbf// größe\r\nflower F {\r\n  petals = 3 }\r\n");
  EXPECT_EQ(fs::status("real.way").permissions(), fs::perms::owner_read | fs::perms::owner_write);
  write("broken.way", "flower  F { petals = ( }");
  EXPECT_EQ(run({"fmt", "broken.way"}).status, 1);
  EXPECT_EQ(read_file("broken.way"), "flower  F { petals = ( }");
  EXPECT_EQ(formatted(""), "");
}

TEST_F(Format, AShippedFileComesBackFromAnySpacingWithTheSameGraph) {
  Dice dice(1);
  for (const char* folder : {"stdlib", "rules", "examples"}) {
    for (const fs::path& file : fs::directory_iterator(fs::path(WAYSIDE_ROOT) / folder)) {
      if (file.extension() != ".way") continue;
      const std::string text = read_file(file);
      std::string untidy;
      bool is_verbatim = false;
      for (std::size_t i = 0; i < text.size(); ++i) {
        is_verbatim =
            text[i] != '\n' && (is_verbatim || text[i] == '"' || text.substr(i, 2) == "//");
        untidy += text[i];
        if (!is_verbatim && std::string_view(" \n,([").find(text[i]) != std::string_view::npos &&
            dice.between(0, 1) < 0.4)
          untidy += " \t";
      }
      write("a.way", untidy);
      const Outcome before = run({"graph", "a.way"});
      EXPECT_EQ(before.err, "") << file;
      EXPECT_TRUE(formatted(untidy) == text) << file;
      EXPECT_TRUE(run({"graph", "a.way"}).out == before.out) << file;
    }
  }
}

TEST_F(Format, ANewProjectIsFormattedBuildsAndReplacesNothing) {
  EXPECT_EQ(run({"new", "my/game"}).status, 0);
  EXPECT_EQ(run({"fmt", "--check", "my/game/world.way"}).err, "");
  EXPECT_EQ(run({"build", "my/game/world.way", "-o", "out.glb"}).err, "");
  for (const char* role : {"terrain", "junction", "deck", "flower"})
    EXPECT_FALSE(Scene("out.glb").with_role(role).empty()) << role;
  write("other/roads.json", "mine");
  EXPECT_THAT(run({"new", "other"}).err, HasSubstr("roads.json is there already"));
  EXPECT_EQ(snapshot("other").size(), 1);
}

}  // namespace
}  // namespace wayside::test
