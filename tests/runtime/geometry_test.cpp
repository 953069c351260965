#include <gtest/gtest.h>

#include "dice.hpp"
#include "runtime/geometry/polygons/region.hpp"
#include "runtime/geometry/polygons/triangulate.hpp"

namespace wayside::test {
namespace {

/// A star, on a coarse grid if `step` is large, so that many points lie in lines and circles.
Ring star(Dice& dice, const Vec2& centre, double least, double most, double step) {
  Ring ring;
  for (int count = dice.whole(8, 30), i = 0; i < count; ++i) {
    const Vec2 point = centre + direction(2 * pi * i / count) * dice.between(least, most);
    ring.push_back(snapped(Vec2((point / step).array().round() * step)));
  }
  return ring;
}

TEST(Geometry, TrianglesFillRingsExactly) {
  for (int seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    const double step = seed % 2 == 0 ? 1 : 0.001;
    std::vector<Ring> rings = {star(dice, {900, 500}, 40, 80, step),
                               star(dice, {900, 500}, 15, 25, step)};
    std::ranges::reverse(rings[1]);
    const Ring inner = star(dice, {900, 500}, 0, 90, step);
    Ring points;
    for (const Ring& ring : {rings[0], rings[1], inner})
      points.insert(points.end(), ring.begin(), ring.end());
    double area = 0;
    for (const auto& [a, b, c] : triangulate(rings, inner).value_or(std::vector<Triangle>())) {
      const double own = signed_area(Ring{points[a], points[b], points[c]});
      ASSERT_GT(own, 0) << seed;
      area += own;
    }
    ASSERT_NEAR(area, signed_area(rings[0]) + signed_area(rings[1]), 1e-6) << seed;
  }
}

TEST(Geometry, ARingThatCrossesItselfHasNoTriangles) {
  const Ring bow_tie = {{0, 0}, {4, 4}, {4, 0}, {0, 4}};
  EXPECT_FALSE(triangulate({&bow_tie, 1}));
}

TEST(Geometry, TheQuickUnionAgreesWithClipper) {
  int compared = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const std::vector<Ring> pair = {star(dice, {0, 0}, 10, 20, 0.001),
                                    star(dice, {dice.between(0, 30), 0}, 10, 20, 0.001)};
    const std::optional<Ring> quick = unite_pair(pair[0], pair[1]);
    if (!quick) continue;
    Region region({}, 0);
    region.add(pair);
    ASSERT_EQ(region.rings().size(), 1) << seed;
    EXPECT_NEAR(signed_area(*quick), signed_area(region.rings()[0]), 0.01) << seed;
    ++compared;
  }
  EXPECT_GT(compared, 150);
}

}  // namespace
}  // namespace wayside::test
