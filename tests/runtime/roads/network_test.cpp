#include "road_test.hpp"

namespace wayside::test {
namespace {

using Network = RoadTest;

const std::string main_road = R"({"id": "main", "points": [[50, 200], [350, 200]]},)";

TEST_F(Network, ACrossingHasFourArmsAndRoundKerbs) {
  const Scene scene = pave(main_road + R"({"points": [[200, 50], [200, 350]]})");
  EXPECT_EQ(built("junctions").at(0)["arms"].size(), 4);
  // Each corner adds a square of the kerb's radius, less a quarter of a disc.
  EXPECT_NEAR(area_of(scene.paving()), 2 * 300 * 7 - 49 + (4 - pi) * 36, 2);
}

TEST_F(Network, NearMissesAreExtendedAndStubsRemoved) {
  for (const int end : {206, 200, 195}) {
    const Scene scene =
        pave(main_road + fmt::format(R"({{"points": [[200, 350], [200, {}]]}})", end));
    EXPECT_EQ(built("junctions").at(0)["arms"].size(), 3) << end;
    EXPECT_NEAR(bounds_of(scene.paving()).min().y(), 196.5, 0.03) << end;
  }
  pave(main_road + R"({"points": [[200, 350], [200, 210]]})", {.pieces = 2});
}

TEST_F(Network, CloseJunctionsAreJoined) {
  pave(
      main_road +
      R"({"points": [[200, 200], [200, 300]]}, {"points": [[203, 200], [203, 100]]}, {"points": [[280, 200], [280, 100]]})");
  ASSERT_EQ(built("junctions").size(), 2);
  EXPECT_EQ(built("junctions")[0]["arms"].size(), 4);
}

TEST_F(Network, ASharperAngleMakesALongerJunction) {
  double length = 0;
  for (const double angle : {90, 40, 15, 5}) {
    const Vec2 end = Vec2(150, 200) + direction(angle * degree) * 190;
    const Scene scene =
        pave(main_road + fmt::format(R"({{"points": [[150, 200], [{}, {}]]}})", end.x(), end.y()));
    const double reach = bounds_of(scene.faces({"junction"})).max().x() - 150;
    EXPECT_GT(reach, std::max(std::exchange(length, reach), 7 / std::tan(angle * degree)));
  }
}

TEST_F(Network, ASharedStretchBecomesOneMarkedRoad) {
  const Scene scene = pave(
      R"({"points": [[50, 200], [400, 200], [480, 280]]}, {"points": [[100, 120], [180, 200], [550, 200]]})");
  EXPECT_EQ(built("junctions").size(), 2);
  EXPECT_EQ(Surface(scene.faces({"road"})).heights_at({290.1, 201}).size(), 1);
}

TEST_F(Network, LikeRoadsEndToEndAreOneRoad) {
  pave(R"({"points": [[50, 200], [200, 200]]}, {"points": [[300, 260], [200, 200]]})");
  EXPECT_EQ(built("junctions").size(), 0);
}

TEST_F(Network, AWideRoadTapersEvenlyIntoANarrowOne) {
  rules_ = "road R {}\nroad Wide { lanes = 4, sidewalk = 3m }";
  const Surface paving(
      pave(
          R"({"points": [[0, 50], [100, 50]]}, {"preset": "Wide", "points": [[100, 50], [200, 50]]})")
          .paving());
  EXPECT_NEAR(bounds_of(paving.faces()).sizes().y(), 14, 0.05);
  for (const double side : {-1, 1}) {
    EXPECT_EQ(paving.heights_at({87.75, 50 + side * 5.1}).size(), 1);
    EXPECT_EQ(paving.heights_at({87.75, 50 + side * 5.4}).size(), 0);
  }
}

TEST_F(Network, AStreetWithSidewalksCrossesTwoCloseCarriageways) {
  rules_ = "road R {}\nroad Street { sidewalk = 2m }";
  for (const double apart : {8.6, 9.5, 11.0, 12.0}) {
    for (const int skew : {0, 7, 20, 60}) {
      pave(fmt::format(
          R"({{"points": [[0, 100], [200, 100]]}}, {{"points": [[0, {0}], [200, {0}]]}}, {{"preset": "Street", "points": [[100, 0], [{1}, 200]]}})",
          100 + apart, 100 + skew));
      EXPECT_GE(built("stretches").size(), 6);
    }
  }
}

TEST_F(Network, ALoopClosesAndKeepsItsIsland) {
  const Scene scene =
      pave(R"({"points": [[100, 100], [200, 100], [200, 200], [100, 200], [100, 100]]})");
  EXPECT_EQ(built("junctions").size(), 0);
  EXPECT_TRUE(Surface(scene.paving()).heights_at({150, 150}).empty());
}

TEST_F(Network, ABezierFollowsItsCurveAndKeepsItsHeights) {
  const Surface paving(
      pave(R"({"curve": "bezier", "points": [{"x": 0, "y": 2, "z": 0}, {"x": 40, "y": 2, "z": 0},
                                {"x": 80, "y": 5, "z": 40}, {"x": 80, "y": 6, "z": 80}]})")
          .paving());
  const Vec2 middle(55, 25);
  const Vec2 across = Vec2(1, -1).normalized();
  EXPECT_NEAR(paving.top(middle), 3.625, 0.02);
  for (const double side : {-1, 1}) {
    EXPECT_EQ(paving.heights_at(middle + across * side * 3.4).size(), 1);
    EXPECT_EQ(paving.heights_at(middle + across * side * 3.6).size(), 0);
  }
}

TEST_F(Network, TheHigherPriorityKeepsItsSurfaceAndHeights) {
  rules_ = "road R { priority = 2 }\nroad Track { lanes = 1, surface = Dirt }";
  height_ = "clamp((ground.north - 205m) * 0.2, 0m, 8m)";
  const Scene scene = pave(main_road + R"({"preset": "Track", "points": [[130, 80], [270, 320]]})");
  const Eigen::AlignedBox3d asphalt = bounds_of(scene.faces({"junction"}, "Asphalt"));
  EXPECT_NEAR(asphalt.min().y(), 196.5, 0.07);
  EXPECT_NEAR(asphalt.max().y(), 203.5, 0.07);
  EXPECT_NEAR(area_of(scene.faces({"road", "junction"}, "Asphalt")), 2100, 1);
  EXPECT_NEAR(Surface(scene.paving()).top({200.1, 200.1}), 0, 0.15);
}

TEST_F(Network, SidewalksRunRoundTheCorners) {
  rules_ = "road R { sidewalk = 2m }";
  const Scene scene = pave(main_road + R"({"points": [[200, 50], [200, 350]]})");
  EXPECT_EQ(pieces_of(scene.faces({"sidewalk"}, "Flagstones")).size(), 4);
  const Vec2 kerb_centre(209.5, 209.5);
  EXPECT_NEAR(Surface(scene.faces({"sidewalk"})).top(kerb_centre - Vec2(1, 1.01).normalized() * 5),
              0.1, 0.06);
}

TEST_F(Network, TheWrittenRoadFileBuildsTheSameRoads) {
  rules_ = "road R { lane_width = random(3m .. 4m) }\nroad Lane { lanes = 1 }";
  height_ = "12m * noise(scale: 150m)";
  const Faces first =
      pave(
          main_road +
              R"({"preset": "Lane", "width": 4.2, "curve": "bezier", "points": [[100, 50], [150, 150], [90, 250], [200, 380]]},
                                          {"layer": 1, "points": [[280, 20], [280, 380]]})",
          {.pieces = 2})
          .paving();
  EXPECT_TRUE(build(world("out/roads.json")).paving() == first);
}

TEST_F(Network, ARoadOffTheTerrainIsCutOrRefused) {
  height_ = "0m";
  EXPECT_LE(
      bounds_of(pave(R"({"id": "long", "points": [[500, 200], [900, 200]]})").paving()).max().x(),
      600);
  EXPECT_THAT(warnings_, HasSubstr("roads.json:2:1: warning: road \"long\" runs off the terrain"));
  write("roads.json", R"({"roads": [{"id": "lost", "points": [[700, 200], [900, 200]]}]})");
  EXPECT_THAT(refusal(world()),
              HasSubstr("roads.json:1:12: error: road \"lost\" lies wholly off the terrain"));
}

TEST_F(Network, AMistakeInARoadFileNamesTheFileAndTheRoad) {
  rules_ += "\nroad Rural {}";
  for (const auto& [fields, message] : std::map<std::string, std::string>{
           {R"("preset": "Rurall", "points": [[0, 0], [9, 9]])", "did you mean `Rural`?"},
           {R"("points": [[0, 0]])", "needs at least 2 points, but has 1"},
           {R"("points": [[5, 5], [5, 5]])", "less than 0.5 m long"},
           {R"("curve": "bezier", "points": [[0, 0], [9, 9], [20, 9]])", "a Bezier with 3 points"},
           {R"("points": [[0, 0] [9, 9]])", "malformed JSON in road"},
           {R"("points": [[0, 0], [9, 1e999]])", "malformed JSON in road"},
           {R"("points": [[0, 0], [9, "9"]])", "has a point 2 that is not"},
           {R"("points": [[0, 0, 1], [9, 9]])", "heights on some points only"},
           {R"("heights": "keep", "points": [[0, 0], [9, 9]])", "its points have none"},
           {R"("width": -3, "points": [[0, 0], [9, 9]])", "from 0.5 m to 200 m wide"}}) {
    write("roads.json", "{\"roads\": [" + main_road + "\n{\"id\": \"odd\", " + fields + "}]}");
    EXPECT_THAT(refusal(world()), testing::AllOf(testing::StartsWith("roads.json:2:"),
                                                 HasSubstr("road \"odd\""), HasSubstr(message)));
  }
  write("roads.json", std::string(100'000, '['));
  EXPECT_THAT(refusal(world()),
              HasSubstr("roads.json:1:65: error: this is nested more than 64 deep"));
}

TEST_F(Network, UnknownKeysPassAndSlipsAreNamed) {
  pave(R"({"id": 7, "colour": {"roads": []}, "widht": 9, "points": [[0, 0], [90, 0]]})");
  EXPECT_THAT(warnings_, testing::AllOf(HasSubstr("did you mean `width`?"),
                                        testing::Not(HasSubstr("key \"colour\""))));
}

}  // namespace
}  // namespace wayside::test
