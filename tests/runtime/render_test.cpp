#include "runtime/formats/raster/images.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

class Render : public Sandbox {
 protected:
  static Image picture(std::string_view rules, Words options) {
    write("world.way", rules);
    options.insert(options.begin(), {"render", "world.way", "-o", "out.png", "--size", "96x48"});
    const Outcome outcome = run(options);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return {{"", "", read_file("out.png"), true}, "out.png"};
  }

  /// Which of red, green and blue is the strongest.
  static char hue_of(const LinearRgb& light) {
    return "rgb"[std::ranges::max_element(light) - light.begin()];
  }

  /// A red road that runs north in the west of green land.
  const std::string world_ = R"(world W {
    terrain = terrain { size = [80m, 40m], grass = #00c000, dry_grass = grass, material = material {} }
    roads = [route { preset = road { surface = material { colour = #c00000 }, markings = [] }, points = [[20m, 0m], [20m, 40m]] }]
  })";
};

TEST_F(Render, ViewsShowThingsWhereTheyAre) {
  const Image top = picture(world_, {"--view", "top"});
  EXPECT_EQ(hue_of(top.light(0.25, 0.5)), 'r');
  EXPECT_EQ(hue_of(top.light(0.75, 0.5)), 'g');
  const Image seat = picture(world_, {"--view", "road"});
  EXPECT_EQ(hue_of(seat.light(0.5, 0.9)), 'r');
  EXPECT_EQ(hue_of(seat.light(0.5, 0.1)), 'b');
  const Image from_north = picture(world_, {"--from", "40,70,40", "--to", "40,20,0"});
  EXPECT_EQ(hue_of(from_north.light(0.715, 0.5)), 'r');
}

TEST_F(Render, EdgesAreAntiAliasedAndThingsCastShadows) {
  const Image top = picture(world_, {"--view", "top"});
  int mixed = 0;
  for (int column = 0; column < 48; ++column) {
    const LinearRgb pixel = top.light((column + 0.5) / 96, 24.5 / 48);
    mixed += pixel[0] > 0.1F && pixel[1] > 0.04F ? 1 : 0;
  }
  EXPECT_GE(mixed, 2);

  const Image lifted = picture(R"(world W {
    terrain = terrain { size = [80m, 40m], dry_grass = grass, material = material {} }
    roads = [route { preset = road { bridge = bridge {} }, points = [[20m, 0m, 13m], [20m, 40m, 13m]] }]
  })",
                               {"--view", "top"});
  EXPECT_LT(lifted.light(0.385, 0.4)[1], 0.6F * lifted.light(0.75, 0.4)[1]);
}

TEST_F(Render, ASheetHasACellForEachRuleOrSpecimen) {
  const std::string red =
      "flower Red { petals = 12, stem = none, core = none, palette = [#ff0000] }\n";
  const Image rules = picture(red + "flower Blue : Red { palette = [#0000ff] }", {});
  EXPECT_EQ(hue_of(rules.light(0.28, 0.5)), 'r');
  EXPECT_EQ(hue_of(rules.light(0.78, 0.5)), 'b');
  const Image variants =
      picture(red + "flower Any : Red { palette = golden_palette(saturation: 1) }",
              {"Any", "--count", "2", "--seed", "1"});
  EXPECT_GT((Eigen::Vector3f(variants.light(0.28, 0.5).data()) -
             Eigen::Vector3f(variants.light(0.78, 0.5).data()))
                .norm(),
            0.1);
}

TEST_F(Render, GivesTheSameBytesOnAnyNumberOfThreads) {
  picture(world_, {"-j", "1"});
  const std::string first = read_file("out.png");
  picture(world_, {"-j", "4"});
  EXPECT_TRUE(read_file("out.png") == first);
}

TEST_F(Render, NeverReplacesAnInput) {
  const std::string mask = encode_png(std::vector<std::uint8_t>{255}, 1, 1);
  write("mask.png", mask);
  write("a.way", "flower F { masks = [mask { image = \"mask.png\" }] }");
  EXPECT_THAT(run({"render", "a.way", "-o", "mask.png", "--size", "16x16"}).err,
              HasSubstr("it is an input of this build"));
  EXPECT_EQ(read_file("mask.png"), mask);
}

}  // namespace
}  // namespace wayside::test
