#include "dice.hpp"
#include "road_test.hpp"

namespace wayside::test {
namespace {

class Paths : public Sandbox {
 protected:
  /// Where things stand that are placed at these points, and which way each faces.
  std::vector<std::pair<Vec2, Vec2>> placed(std::string_view points) {
    const Scene scene = build(fmt::format(R"(
      let arrow = post(point(north: 1m), square(2mm), 1m) |> part("prop", Steel)
      fn through(places) = path([for p in places: point(p[0], p[1])])
      road R {{ along = [for p in {}: place(arrow, p)] }}
      world W {{ roads = [route {{ preset = R, points = [[0m, -50m], [9m, -50m]] }}] }})",
                                          points));
    std::vector<std::pair<Vec2, Vec2>> found;
    for (const Object& prop : scene.with_role("prop"))
      found.emplace_back(xy(prop.origin), xy(prop.vertices[0] - prop.origin));
    return found;
  }

  void expect_placed(std::string_view points, const std::vector<std::pair<Vec2, Vec2>>& expected) {
    const auto found = placed(points);
    ASSERT_EQ(found.size(), expected.size()) << points;
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_LT((found[i].first - expected[i].first).norm(), 0.01) << points << ' ' << i;
      EXPECT_LT((found[i].second - expected[i].second).norm(), 0.01) << points << ' ' << i;
    }
  }

  const Vec2 east_{1, 0};
  const Vec2 north_{0, 1};
};

TEST_F(Paths, PointsFaceAlongThem) {
  expect_placed("points(through([[20m, 30m], [80m, 30m]]) |> offset(side: 5m), bays: 1)",
                {{{20, 25}, east_}, {{80, 25}, east_}});
  expect_placed("[through([[0m, 30m], [0m, 0m]]).start]", {{{0, 30}, -north_}});
  expect_placed("[reverse(through([[0m, 0m], [30m, 0m]])).end]", {{{0, 0}, -east_}});
  expect_placed("[smooth(through([[0m, 0m], [40m, 0m], [40m, 40m]])).end]", {{{40, 40}, north_}});
}

TEST_F(Paths, EachLegKeepsItsHeadingAndItsDistanceRoundACorner) {
  expect_placed("points(through([[0m, 0m], [15m, 0m], [15m, 15m]]) |> offset(side: 5m), bays: 4)",
                {{{0, -5}, east_},
                 {{10, -5}, east_},
                 {{20, -5}, (east_ + north_).normalized()},
                 {{20, 5}, north_},
                 {{20, 15}, north_}});
  const auto ring = placed(
      "points(through([[0m, 0m], [9m, 0m], [9m, 9m], [0m, 9m], [0m, 0m]]) |> offset(side: 1m), "
      "bays: 1)");
  for (const auto& [position, heading] : ring) EXPECT_LT((position - Vec2(-1, -1)).norm(), 0.01);
}

TEST_F(Paths, AnUprightHoopMovesAsideAsOne) {
  const auto hoop = placed(
      "points(path([for t in steps(12): point(5m * sin(t * 360deg), 0m, 9m + 5m * cos(t * "
      "360deg))])"
      " |> offset(side: 2m), bays: 9)");
  ASSERT_EQ(hoop.size(), 10);
  for (const auto& [position, heading] : hoop) EXPECT_NEAR(position.y(), -2, 0.01);
}

class SteepDecks : public RoadTest, public testing::WithParamInterface<const char*> {};

/// Climbs and falls of up to 25%, with sharp dips and crests between them.
TEST_P(SteepDecks, HaveNothingOverTheirPaving) {
  height_ = "0m";
  rules_ = fmt::format("import \"bridges\"\nroad R {{ bridge = {} }}", GetParam());
  const Seeds seeds(6);
  for (int seed = seeds.first; seed < seeds.end; ++seed) {
    Dice dice(seed);
    std::string points;
    double height = 60;
    for (double east = 100; east < 300;) {
      points += fmt::format("{}[{:.1f}, 200, {:.2f}]", points.empty() ? "" : ", ", east, height);
      const double run = dice.between(30, 90);
      east += run;
      height += run * 0.25 * dice.whole(height > 35 ? -1 : 0, 1);
    }
    write("roads.json", fmt::format(R"({{"roads": [{{"points": [{}]}}]}})", points));
    const Scene scene = build(world());
    const Surface paving(scene.paving());
    double highest = -infinity;
    for (const Face& face : scene.faces({"pier", "arch", "pillar", "structure"})) {
      for (int i = 0; i < 24; ++i) {
        const auto edge = static_cast<std::size_t>(i % 3);
        const Vec3 at = mix(face[edge], face[(edge + 1) % 3], std::floor(i / 3.0) / 8);
        const double over = at.z() - paving.top(xy(at));
        if (std::abs(at.y() - 200) < 3.45 && over < 4) highest = std::max(highest, over);
      }
    }
    EXPECT_LT(highest, 0) << points;
    EXPECT_GT(highest, -0.2) << points;
  }
}

TEST_P(SteepDecks, HaveNothingOverTheirPavingInATightBend) {
  height_ = "0m";
  for (const char* lanes : {"2", "4"}) {
    rules_ =
        fmt::format("import \"bridges\"\nroad R {{ lanes = {}, bridge = {} }}", lanes, GetParam());
    for (const int leg : {80, 91, 100}) {
      write("roads.json",
            fmt::format(
                R"({{"roads": [{{"points": [[{}, 40, 15], [120, 40, {}], [120, 140, {}]]}}]}})",
                120 - leg, 15 + leg / 4.0, 40 + leg / 4.0));
      const Scene scene = build(world());
      const Surface paving(scene.paving());
      for (const Face& face : scene.faces({"pier", "arch", "pillar", "structure"})) {
        for (const Vec3& at : {centre_of(face), face[0], mix(face[0], face[1], 0.5),
                               mix(face[1], face[2], 0.5), mix(face[2], face[0], 0.5)}) {
          const double over = at.z() - paving.top(xy(at));
          ASSERT_FALSE(over > 0 && over < 1)
              << lanes << ' ' << leg << ": " << over << " at " << at.transpose();
        }
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(EachStyle, SteepDecks, testing::ValuesIn(bridge_styles),
                         [](const auto& style) { return std::string(style.param); });

}  // namespace
}  // namespace wayside::test
