#include <nlohmann/json.hpp>
#include <regex>

#include "compiler/lower/compile.hpp"
#include "runtime/geometry/curve.hpp"
#include "runtime/graph/kernel.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

using testing::DoubleEq;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;
using Numbers = std::vector<double>;

/// Reads the property `x` of a file's last rule, as an engine plugin would.
class Language : public Sandbox {
 protected:
  template <class T>
  T x_of(std::string_view rules, std::uint64_t seed = 0) {
    write("a.way", rules);
    options_.file = "a.way";
    Diagnostics diagnostics;
    program_ = compile(options_, sources_, diagnostics);
    if (!program_) throw std::runtime_error(render(diagnostics.front()));
    Kernel kernel(*program_, {arena_}, seed);
    kernel.bind(Input::thing, std::uint64_t{0});
    return kernel.get<T>(*program_->declared.back(), "x");
  }

  static std::string holding(std::string_view expression) {
    return fmt::format("world W {{\n param x = {}\n}}", expression);
  }
  double number(std::string_view expression) { return x_of<double>(holding(expression)); }

  Numbers numbers_of(std::string_view rules, std::uint64_t seed = 0) {
    Numbers numbers;
    for (const Value item : x_of<List>(rules, seed)) numbers.push_back(item.number());
    return numbers;
  }
  Numbers numbers(std::string_view expression) { return numbers_of(holding(expression)); }

  CompileOptions options_;

 private:
  Sources sources_;
  std::unique_ptr<Program> program_;
  Arena arena_;
};

TEST_F(Language, UnitsBecomeMetresAndRadians) {
  EXPECT_THAT(numbers("[35cm, 12mm, 1.8km, 10ft, .5m, 1e3m]"),
              ElementsAre(0.35, 0.012, 1800, 3.048, 0.5, 1000));
  EXPECT_THAT(numbers("[180deg, 2rad]"), ElementsAre(DoubleEq(pi), 2));
  EXPECT_THAT(numbers("[8%, 10m * (1 / 5m), sqrt(4m * 9m) / 1m]"), ElementsAre(0.08, 2, 6));
}

TEST_F(Language, OperatorsBindAsDocumented) {
  EXPECT_EQ(number("2 + 3 * -4 - 6 / 2"), -13);
  EXPECT_EQ(number("1 + 2 |> min(2)"), 2);
  EXPECT_EQ(number("if not 1 > 2 and false or 1 != 2 then 1 else 0"), 1);
  EXPECT_EQ(number("if true or false and false then 1 else 0"), 1);
  EXPECT_THAT(numbers("[for i in 1 + 1 .. 9 |> min(4): i]"), ElementsAre(2, 3, 4));
  EXPECT_EQ(number("-[[1, 2], [3, 4]][1][0]"), -3);
  EXPECT_THAT(numbers("[mod(-1, 10)] + [2]"), ElementsAre(9, 2));
}

TEST_F(Language, LineEndsSeparateItemsUnlessTheLineGoesOn) {
  EXPECT_THAT(numbers("[\n5\n-1\n(2)\n3 -\n1,\n(4\n- 1), 9\n|> min(7) // why\n]"),
              ElementsAre(5, -1, 2, 2, 3, 7));
  EXPECT_EQ(number("count([\n[1]\n[0]\n])"), 2);
  EXPECT_EQ(number("\nif true\nand false\nor true\nthen\n1\nelse\n2"), 1);
  EXPECT_THAT(numbers("[\nfor a in [1]\n+ [2]\nif a\n> 1:\na\n]"), ElementsAre(2));
}

TEST_F(Language, ComprehensionsNestAndFilter) {
  EXPECT_THAT(numbers("[for a in 1 .. 3 if a != 2 for b in 1 .. a if b != 2: 10 * a + b]"),
              ElementsAre(11, 31, 33));
  EXPECT_THAT(numbers("[for n in 0 .. 3: sum([for i in 1 .. n: i * n])]"),
              ElementsAre(0, 1, 6, 18));
}

TEST_F(Language, ABranchRunsOnlyOnItsOwnRows) {
  EXPECT_THAT(numbers("[for n in [0, 2, 4]: if n == 0 then 0 else 8 / n]"), ElementsAre(0, 4, 2));
  EXPECT_THAT(numbers("[for xs in [[], [2, 4], [], [5]] for x in xs: x / xs[0]]"),
              ElementsAre(1, 2, 1));
  EXPECT_THAT(numbers("[for n in [0, 2] for i in [1, 2]: if i * n > 0 then 8 / n else -i]"),
              ElementsAre(-1, -2, 4, 4));
  EXPECT_EQ(number("if 1 > 2 then 1 / 0 else 3"), 3);
}

TEST_F(Language, BindingIsLate) {
  const std::string parent =
      "flower A { param x = [width, depth], width = length * 0.5, depth = 1m, length = 2m }\n";
  EXPECT_THAT(numbers_of(parent + "flower B : A { length = 6m }"), ElementsAre(3, 1));
  EXPECT_THAT(numbers_of(parent + "flower B : A { length = 6m, width = super.width + 1m }\nflower "
                                  "C : B { length = 8m, width = super.width * 2 }"),
              ElementsAre(10, 1));
}

TEST_F(Language, NamesAreLookedUpFromTheInsideOut) {
  EXPECT_THAT(numbers_of(R"(
    let k = 1m
    let radius = 9m
    fn scaled(by, of = k) = by * of
    flower A {
      let k = 2m
      param height = 3m
      core = core { height = height, radius = outer.height + k }
      param x = [core.height, core.radius, radius, scaled(4), scaled(of: k, by: 4), [for k in [7m]: k][0]]
    })"),
              ElementsAre(3, 5, 9, 4, 8, 7));
}

TEST_F(Language, AChildsParamDoesNotCaptureAParentsName) {
  EXPECT_EQ(x_of<double>("let k = 1\nworld A { param x = k }\nworld B : A { param k = 2 }"), 1);
}

// A terrain's `nodata` is newer than release 0.2.1. Each file must mean what it would if the name
// were one that Wayside does not have.
TEST_F(Language, ANewBuiltInNameTakesThePlaceOfNoneOfTheUsers) {
  for (const std::string rules : {
           "terrain A { param $ = 7m, param x = $ / 1m }",
           "terrain A { param $ = 1m, param x = $ / 1m }\nterrain B : A { $ = super.$ + 6m }",
           "terrain A { param $ = 7m }\nworld W { param x = A.$ / 1m }",
           "let $ = 7\nterrain A { param x = $ }",
           "world W { param $ = 7, let t = terrain { param y = $ }, param x = t.y }",
           "fn make($) = terrain { param y = $ }\nworld W { param x = make(7).y }",
       }) {
    EXPECT_EQ(x_of<double>(std::regex_replace(rules, std::regex("\\$"), "nodata")), 7) << rules;
  }
  // Draws are keyed by name, so these are the values that the release gave.
  EXPECT_DOUBLE_EQ(x_of<double>("terrain A { let nodata = random(0 .. 1), param x = nodata }"),
                   0.04234702159738435);
  EXPECT_DOUBLE_EQ(x_of<double>("terrain A { param nodata = random(0 .. 1), param x = nodata }"),
                   0.04234702159738435);
}

TEST_F(Language, ANewBuiltInIsStillThereForThoseWhoUseIt) {
  EXPECT_EQ(x_of<double>("let nodata = 1\nterrain A { nodata = 7, param x: number = nodata }"), 7);
  EXPECT_EQ(x_of<double>("terrain A { nodata = 7 }\nterrain B : A { param x: number = nodata }"),
            7);
  write("a.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n5 5 5 8");
  const auto highest = [&](const char* line) {
    return bounds_of(build(fmt::format("terrain A {{ source = \"a.asc\", {} }}", line))
                         .faces({"terrain"}))
        .max()
        .z();
  };
  EXPECT_NEAR(highest("nodata = 8"), 5, 0.01);
  EXPECT_NEAR(highest("param nodata = 8"), 8, 0.01);
}

TEST_F(Language, AShippedLibraryGivesWayToTheUsersOwn) {
  write("mine.way", "road Rural { lanes = 7 }");
  for (const char* imports :
       {"import \"roads\"\nimport \"./mine.way\"\n", "import \"./mine.way\"\nimport \"roads\"\n"})
    EXPECT_EQ(x_of<double>(imports + holding("Rural.lanes")), 7);
}

TEST_F(Language, ARuleChosenWhileBuildingHasItsKindsProperties) {
  EXPECT_THAT(numbers_of("terrain A { cell = 1m }\nterrain B { cell = 5m }\n" +
                         holding("[for t in [A, B, A]: t.cell]")),
              ElementsAre(1, 5, 1));
}

TEST_F(Language, ImportsAreFoundBesideThenInFoldersThenShipped) {
  write("parts/local.way",
        "import \"../lib/roads.way\" as fork\nfn twice(x) = 2 * x * fork.Rural.lanes");
  write("lib/roads.way", "import \"roads\"\nroad Rural : Rural { lanes = 5 }");
  const std::string rules = "import \"./parts/local.way\"\nimport \"roads\" as r\n" +
                            holding("[twice(1), r.Rural.lanes, r.Rural.lane_width / 1m]");
  EXPECT_THAT(numbers_of(rules), ElementsAre(10, 2, 3.25));
  options_.include_folders = {"lib"};
  EXPECT_THAT(numbers_of(rules), ElementsAre(10, 5, 3.25));
}

TEST_F(Language, SetReplacesAnExpressionForChildrenToo) {
  options_.settings = {"A.length = 2 * k", "A.petals=7"};
  EXPECT_THAT(
      numbers_of(
          "let k = 2m\nflower A { length = 1m }\nflower B : A { param x = [length, petals * 1m] }"),
      ElementsAre(4, 7));
}

TEST_F(Language, DrawsDependOnNamesAndNotOnPlaces) {
  const Numbers drawn = numbers_of("flower A { param x = [random(0 .. 1), random(0 .. 1)] }");
  EXPECT_NE(drawn[0], drawn[1]);
  EXPECT_EQ(drawn, numbers_of("flower Z { petals = random(1 .. 9) }\n\nflower A {\n length = "
                              "random(1m .. 2m)\n param x = [random(0 .. 1), random(0 .. 1)] }"));
  EXPECT_NE(drawn, numbers_of("flower B { param x = [random(0 .. 1), random(0 .. 1)] }"));
  EXPECT_NE(drawn, numbers_of("flower A { param x = [random(0 .. 1), random(0 .. 1)] }", 1));
}

TEST_F(Language, APropertyDrawsOnceAndALoopOnceEachTurn) {
  const Numbers same =
      numbers_of("flower A { let r = random(0 .. 1), param x = [for i in 1 .. 50: r] }");
  EXPECT_EQ(std::set(same.begin(), same.end()).size(), 1);
  const Numbers fresh = numbers_of(
      "fn roll() = random(0 .. 1)\nflower A { param x = [for i in 1 .. 5 for j in 1 .. 5: roll()] "
      "+ [roll()] }");
  EXPECT_EQ(std::set(fresh.begin(), fresh.end()).size(), 26);
}

TEST_F(Language, AWholePropertyDrawsBothEnds) {
  const Numbers drawn =
      numbers_of("world W { param x: [whole] = [for i in 1 .. 300: random(3 .. 5)] }");
  for (const double value : {3, 4, 5})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(drawn, value)), 100, 30);
}

TEST_F(Language, PickFollowsWeightsAndGivesDifferentItems) {
  EXPECT_NEAR(number("sum([for i in 1 .. 4000: pick([0, 1, 100], weights: [1, 3, 0])])"), 3000,
              100);
  EXPECT_THAT(numbers("[for i in 1 .. 50: sum(pick([1, 10, 100], count: 2))]"),
              testing::Each(testing::AnyOf(11, 101, 110)));
}

TEST_F(Language, ACurvePassesThroughItsKeysAndNeverOvershoots) {
  const auto curve =
      x_of<Curve>(holding("curve([[0, 0], [0.1, 0.9], [0.5, 1], [0.6, 1], [1, 0.2]])"));
  EXPECT_THAT((Numbers{curve(0), curve(0.1), curve(0.55), curve(1), curve(2)}),
              Pointwise(DoubleNear(1e-12), {0.0, 0.9, 1.0, 0.2, 0.2}));
  for (int i = 1; i <= 100; ++i)
    EXPECT_GE((curve(i / 100.0) - curve((i - 1) / 100.0)) * (i <= 55 ? 1 : -1), 0) << i;
  EXPECT_EQ(number("at(curve([3, 9, 4]), 0.5)"), 9);
}

TEST_F(Language, GoldenCurveKeysDifferByTheGoldenRatio) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const auto keys = x_of<Curve>(holding("golden_curve(keys: 6)"), seed).keys();
    ASSERT_EQ(keys.size(), 6);
    EXPECT_EQ(std::ranges::max(keys, {}, &CurveKey::value).value, 1);
    for (std::size_t i = 1; i < keys.size(); ++i)
      EXPECT_NEAR(std::exp(std::abs(std::log(keys[i].value / keys[i - 1].value))), 1.6180339887,
                  1e-9);
  }
}

TEST_F(Language, GoldenPaletteHasAnkerlsValues) {
  const auto palette = [&](std::string_view arguments) {
    std::vector<std::string> colours;
    for (const Value colour :
         x_of<List>(holding(fmt::format("golden_palette(count: 5, {})", arguments))))
      colours.push_back(fmt::format("{:06x}", colour.as<std::uint64_t>()));
    return fmt::format("{}", fmt::join(colours, " "));
  };
  EXPECT_EQ(palette("hue: 0.38826"), "f37e79 7998f3 bbf379 f379df 79f3e3");
  EXPECT_EQ(palette("hue: 0, saturation: 0.99, value: 0.99"), "024bfd 94fd02 fd02de 02fdd3 fd8a02");
  EXPECT_EQ(palette("hue: 0, saturation: 0.25, value: 0.8"), "99a8cc b7cc99 cc99c6 99ccc4 ccb599");
}

TEST_F(Language, NoiseIsSmoothAndBounded) {
  const Numbers line = numbers("[for i in 0 .. 4000: noise(scale: 100m, at: [i * 1m, i * 0.3m])]");
  for (std::size_t i = 1; i < line.size(); ++i) EXPECT_NEAR(line[i], line[i - 1], 0.04);
  EXPECT_THAT(std::ranges::min(line), DoubleNear(-0.75, 0.25));
  EXPECT_THAT(std::ranges::max(line), DoubleNear(0.75, 0.25));
}

TEST_F(Language, TheGraphIsFoldedSharedAndFollowsTheSource) {
  write("a.way",
        "fn hill(h) = h * noise(scale: 2 * 50m)\nterrain T { height = hill(3m) + hill(3m) + "
        "sum([for i in 1 .. 100000: ground.east / i]) }");
  const auto graph = nlohmann::json::parse(run({"graph", "a.way", "--format", "json"}).out);
  std::map<int, nlohmann::json> nodes;
  for (const auto& node : graph["nodes"]) nodes[node["id"]] = node;
  EXPECT_LT(nodes.size(), 100);
  const auto argument = [&](const nlohmann::json& node, std::size_t i) {
    return nodes.at(node["arguments"][i]);
  };
  const auto hills = argument(argument(nodes.at(graph["rules"][0]["properties"]["height"]), 0), 0);
  EXPECT_EQ(hills["type"], "a length");
  EXPECT_EQ(hills["arguments"][0], hills["arguments"][1]);
  EXPECT_EQ(argument(argument(argument(hills, 0), 1), 0)["label"], "100m");
}

}  // namespace
}  // namespace wayside::test
