#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

using Flowers = Sandbox;

/// With straight curves, so that the expected values need no curve code.
std::string petal(std::string_view more) {
  return fmt::format(R"(flower F {{
    segments = [4, 5], length = 80cm, width = 50cm, depth = 30cm, convexity = 0.4
    outline = curve([0.2, 1]), depth_curve = curve([0, 1]), core = none, stem = none
    {}
  }})",
                     more);
}

TEST_F(Flowers, PetalsFollowTheFormulaEvenlyAroundTheAxis) {
  const Object flower = build(petal("petals = 3, tip_factor = 0.3")).objects.at(0);
  ASSERT_EQ(flower.vertices.size(), 3 * 5 * 6);
  EXPECT_EQ(flower.triangles.size(), 3 * 4 * 5 * 2);
  for (std::size_t i = 0; i < flower.vertices.size(); ++i) {
    const double s = 2 * flower.uvs[i].x() - 1;
    const double t = flower.uvs[i].y();
    const double x = s * (0.2 + 0.8 * t) * 0.5 / 2;
    const double y = t * 0.8 - 10 * 0.3 * t * x * x / 0.8;
    const double z = 0.3 * t + 0.4 * x * x / (0.5 / 2);
    const std::size_t copy = i / 30;
    EXPECT_LT((flower.vertices[i] -
               raised(rotated({x, y}, direction(2 * pi * static_cast<double>(copy) / 3)), z))
                  .norm(),
              1e-6)
        << i;
  }
}

TEST_F(Flowers, ANegativeTipFactorGivesTwoTips) {
  for (const double factor : {0.2, -0.2}) {
    const std::vector<Vec3> vertices =
        build(petal(fmt::format("petals = 1, tip_factor = {}", factor))).objects.at(0).vertices;
    const double reach = std::ranges::max(vertices, {}, [](const Vec3& v) { return v.y(); }).y();
    EXPECT_EQ(std::ranges::count_if(vertices, [&](const Vec3& v) { return v.y() > reach - 1e-5; }),
              factor > 0 ? 1 : 2);
  }
}

TEST_F(Flowers, AReachCurveStandsThePetalUpWithItsHollowInward) {
  const Object flower =
      build(petal("petals = 1, tip_factor = 0, reach_curve = curve([0.25, 0.25])")).objects.at(0);
  for (std::size_t i = 0; i < flower.vertices.size(); ++i) {
    const Vec3& at = flower.vertices[i];
    EXPECT_NEAR(at.y(), 0.2 - 0.4 * at.x() * at.x() / 0.25, 1e-6);
    EXPECT_NEAR(at.z(), 0.3 * flower.uvs[i].y(), 1e-6);
  }
}

TEST_F(Flowers, EachOfACountIsDifferentAndStaysAsTheCountGrows) {
  const std::string rules = "flower F { length = random(3cm .. 6cm) }";
  const auto heights = [&](const char* count) {
    std::vector<double> found;
    for (const Object& flower : build_folder(rules, {"--count", count}).objects)
      found.push_back(flower.vertices.at(0).z());
    return found;
  };
  const std::vector<double> many = heights("150");
  EXPECT_EQ(std::set(many.begin(), many.end()).size(), 150);
  EXPECT_EQ(heights("5"), std::vector(many.begin(), many.begin() + 5));
}

}  // namespace
}  // namespace wayside::test
