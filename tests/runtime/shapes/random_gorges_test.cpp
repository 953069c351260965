#include "dice.hpp"
#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

/// A road over a gorge from 20 m to 1 km wide: lopsided, sloping, and often curved.
std::string gorge(int seed, std::string_view style) {
  Dice dice(seed);
  const double width = 20 * std::pow(50, dice.between(0, 1));
  const double depth = std::min(width * dice.between(0.25, 0.6) + 6, 220.0);
  const double lean = dice.between(-0.35, 0.35) * width;
  const double grade = dice.between(-0.05, 0.05);
  const double size = width + 160;
  const double bend = dice.chance(0.6) ? dice.between(0, 0.3) * size : 0;
  const double second_bend = dice.chance(0.4) ? -bend : bend;
  constexpr std::array presets = {"Cobbled", "Rural", "Street", "DirtTrack", "Highway"};
  return fmt::format(R"(import "roads"
    import "bridges"
    road Carried : {preset} {{ max_grade = 8%, along = [], bridge = {style} }}
    world Trial {{
      terrain = terrain {{
        let x = ground.east - {half:.1f}m
        size = [{size:.0f}m, {size:.0f}m], cell = {cell}m, tolerance = 30cm
        height = {grade:.3f} * x + 1m * noise(scale: 60m) +
          {depth:.1f}m * max(smoothstep({lean:.1f}m, -{rim:.1f}m, x), smoothstep({lean:.1f}m, {rim:.1f}m, x))
      }}
      roads = [route {{ preset = Carried, curve = "bezier", points = [
        [10m, {half:.1f}m], [{third:.1f}m, {half:.1f}m + {bend:.1f}m], [2 * {third:.1f}m, {half:.1f}m + {second:.1f}m], [{size:.0f}m - 10m, {half:.1f}m]
      ] }}]
    }})",
                     fmt::arg("preset", presets.at(static_cast<std::size_t>(dice.whole(0, 4)))),
                     fmt::arg("style", style), fmt::arg("size", size), fmt::arg("half", size / 2),
                     fmt::arg("third", size / 3), fmt::arg("cell", width > 200 ? 4 : 2),
                     fmt::arg("grade", grade), fmt::arg("depth", depth), fmt::arg("lean", lean),
                     fmt::arg("rim", width / 2), fmt::arg("bend", bend),
                     fmt::arg("second", second_bend));
}

class RandomGorges : public Sandbox, public testing::WithParamInterface<const char*> {};

TEST_P(RandomGorges, AreBridgedWithoutFault) {
  const Seeds seeds(16);
  for (int seed = seeds.first; seed < seeds.end; ++seed) {
    const std::string rules = gorge(seed, GetParam());
    const Scene scene = build(rules);
    EXPECT_EQ(faults_in(scene) + loose_parts_in(scene), "") << "seed " << seed << '\n' << rules;
    EXPECT_FALSE(scene.faces({"pier"}).empty()) << "seed " << seed << '\n' << rules;
  }
}

INSTANTIATE_TEST_SUITE_P(EachStyle, RandomGorges, testing::ValuesIn(bridge_styles),
                         [](const auto& style) { return std::string(style.param); });

}  // namespace
}  // namespace wayside::test
