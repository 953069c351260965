#include <regex>
#include <sstream>

#include "sandbox.hpp"

namespace wayside::test {
namespace {

namespace fs = std::filesystem;

using Mistakes = Sandbox;

/// In `tests/compiler/mistakes/`, a line that ends `// error: words` must get one message, which
/// has those words in it or in its hint. No other line may get any.
TEST_F(Mistakes, AreReportedOnTheirOwnLinesAndNoOthers) {
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(WAYSIDE_ROOT "/tests/compiler/mistakes"), {})) {
    const Outcome outcome = run({"check", file});
    EXPECT_EQ(outcome.status, 1) << file;
    std::multimap<int, std::string> messages;
    std::istringstream printed(outcome.err);
    auto latest = messages.end();
    for (std::string line; std::getline(printed, line);) {
      if (line.find(": error: ") != std::string::npos && line.starts_with(file.string())) {
        latest = messages.emplace(std::stoi(line.substr(file.string().size() + 1)), line);
      } else if (line.starts_with("      = ")) {
        latest->second += line;
      }
    }
    std::istringstream source(read_file(file));
    int number = 0;
    for (std::string line; std::getline(source, line);) {
      const std::size_t mark = line.find("// error: ");
      EXPECT_EQ(messages.count(++number), mark == std::string::npos ? 0 : 1)
          << file << ':' << number;
      if (mark != std::string::npos && messages.contains(number)) {
        EXPECT_THAT(messages.find(number)->second, HasSubstr(line.substr(mark + 10)));
      }
    }
  }
}

TEST_F(Mistakes, ShowTheLineWithAMarkerAndAFix) {
  write("a.way", "bridge Brücke : Arch {\n\tlet ö = 1, thickness = 2\n}\n");
  EXPECT_EQ(run({"check", "a.way"}).err,
            "a.way:2:25: error: `thickness` must be a length, but this is a plain number\n"
            "    2 |  let ö = 1, thickness = 2\n"
            "      |                         ^\n"
            "      = give it a unit, as in `2m`\n");
}

TEST_F(Mistakes, AnImportCycleIsShown) {
  write("a.way", "import \"./b.way\"\n");
  write("b.way", "\nimport \"./world.way\"\n");
  EXPECT_THAT(
      refusal("import \"./a.way\"\nflower F {}"),
      HasSubstr("b.way:2:8: error: import cycle: world.way -> a.way -> b.way -> world.way"));
}

TEST_F(Mistakes, AnInheritedExpressionIsCheckedInEachChild) {
  const std::string message =
      refusal("road A { param top = 2, param n: whole = 2 in 1 .. top }\nroad B : A { top = 1 }");
  EXPECT_THAT(message, HasSubstr("world.way:1:42: error: `n` must be in 1 .. 1, but is 2"));
  EXPECT_THAT(message, HasSubstr("world.way:2:6: note: as inherited by `B`"));
}

TEST_F(Mistakes, DeepNestingIsRefusedOnce) {
  const auto repeated = [](std::string_view text) {
    std::string all;
    for (int i = 0; i < 100'000; ++i) all += text;
    return all;
  };
  for (const std::string& value :
       {repeated("[") + repeated("]"), repeated("("), repeated("-") + "1", "1" + repeated("+1"),
        repeated("not ") + "true", repeated("if true then 1 else ") + "1", "x" + repeated(".x"),
        repeated("[for i in [1]: "), "[" + repeated("for i in [1] ") + ": 1]"}) {
    const std::string message = refusal("let x = " + value);
    EXPECT_TRUE(std::regex_search(message, std::regex("^world.way:1:\\d+: error: .* deep")))
        << message.substr(0, 300);
    EXPECT_LT(message.size(), 1000);
  }
  EXPECT_THAT(refusal("let x = " + repeated("core { let x = ")),
              HasSubstr("nested more than 200 deep"));
}

TEST_F(Mistakes, RulesThatExpandWithoutBoundAreRefused) {
  std::string doubling = "fn f0(x) = x\n";
  std::string chain = "let v0 = random(0 .. 1)\n";
  for (int i = 1; i < 60; ++i)
    doubling += fmt::format("fn f{0}(x) = f{1}(x) + f{1}(x)\n", i, i - 1);
  for (int i = 1; i < 20'000; ++i) chain += fmt::format("let v{} = v{} + 1\n", i, i - 1);
  EXPECT_THAT(refusal(doubling + "let y = f59(1)"), HasSubstr("expand to more than"));
  EXPECT_THAT(refusal(chain), HasSubstr("steps deep"));
}

TEST_F(Mistakes, FoundWhileBuildingPointAtTheRule) {
  EXPECT_THAT(refusal("flower F {\n  petals = random(300 .. 400)\n}"),
              HasSubstr("world.way:2:12: error: `petals` must be in 1 .. 256"));
  EXPECT_THAT(refusal("flower F {\n  petals = count([for i in 1 .. 1e9: i])\n}"),
              HasSubstr("world.way:2:28: error: this makes 1000000000 items"));
  EXPECT_THAT(refusal("flower F { petals = count([for i in 1 .. 1e5 for j in 1 .. 1e5: i]) }"),
              HasSubstr("this loop takes 10000000000 turns"));
  EXPECT_THAT(refusal("flower A { petals = pick([A, A]).petals }"),
              HasSubstr("world.way:1:34: error: this property depends on itself"));
}

}  // namespace
}  // namespace wayside::test
