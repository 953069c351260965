#include "road_test.hpp"

namespace wayside::test {
namespace {

class Heights : public RoadTest {
 protected:
  /// The centre line's height every 4 m along a road from west to east.
  std::vector<double> profile(const Expectations& expected = {}) {
    const Surface paving(
        pave(R"({"id": "pass", "points": [[20, 200], [580, 200]]})", expected).paving());
    std::vector<double> heights;
    for (int east = 22; east < 580; east += 4) heights.push_back(paving.top({east, 200.001}));
    return heights;
  }

  static double steepest(const std::vector<double>& heights) {
    double grade = 0;
    for (std::size_t i = 1; i < heights.size(); ++i)
      grade = std::max(grade, std::abs(heights[i] - heights[i - 1]) / 4);
    return grade;
  }
};

TEST_F(Heights, KeepTheGradeWithSmoothCrestsAndLimitedCuts) {
  rules_ = "road R { max_grade = 6%, max_cut = 7m, max_fill = 4m }";
  height_ = "max(0m, 12m - abs(ground.east - 300m) * 0.3)";
  const std::vector<double> heights = profile();
  EXPECT_EQ(warnings_, "");
  EXPECT_LE(steepest(heights), 0.06);
  for (std::size_t i = 1; i + 1 < heights.size(); ++i) {
    EXPECT_LT(std::abs(heights[i + 1] - 2 * heights[i] + heights[i - 1]) / 4, 0.025) << i;
    const double ground = std::max(0.0, 12 - std::abs(22 + 4 * static_cast<double>(i) - 300) * 0.3);
    EXPECT_LE(heights[i] - ground, 4.05) << i;
    EXPECT_LE(ground - heights[i], 7.05) << i;
  }
}

TEST_F(Heights, AGorgeIsSpannedAtTheHeightOfItsRims) {
  height_ = "min(0m, abs(ground.east - 300m) - 100m)";
  for (const double height : profile()) EXPECT_NEAR(height, 0, 0.3);
  EXPECT_EQ(built("spans").size(), 1);
}

TEST_F(Heights, OnAMountainTheRoadStaysOnTheGroundAndSaysSo) {
  height_ = "max(0m, ground.east - 300m) * 0.25";
  const std::vector<double> heights = profile();
  EXPECT_THAT(warnings_,
              HasSubstr("road \"pass\" cannot keep its max_grade of 10%, and reaches 25% near ("));
  EXPECT_EQ(built("spans").size(), 0);
  EXPECT_NEAR(heights.front(), 0, 0.1);
  EXPECT_NEAR(heights.back(), 69.5, 3.1);
}

TEST_F(Heights, ThePavingIsCrownedAndLeansIntoBends) {
  rules_ = "road R { crown = 2%, banking = 6% }";
  const Surface paving(
      pave(
          R"({"curve": "bezier", "points": [[-200, 0], [-100, 0], [-50, 0], [0, 0], [55.2, 0], [100, 44.8], [100, 100]]})")
          .paving());
  EXPECT_NEAR(paving.top({-150, 3}) - paving.top({-150, 0.001}), -0.06, 0.003);
  const auto across_bend = [&](double radius) {
    return paving.top(Vec2(0, 100) + Vec2(1, -1).normalized() * radius);
  };
  EXPECT_NEAR((across_bend(103) - across_bend(97)) / 6, 0.06, 0.005);
}

TEST_F(Heights, AnOverpassLeavesHeadroom) {
  height_ = "0.02 * ground.north";
  for (const char* upper :
       {R"("layer": 1, "points": [[20, 200], [580, 200]])",
        R"("points": [[20, 200, 4], [250, 200, 12], [350, 200, 12], [580, 200, 4]])",
        R"("layer": 1, "points": [[20, 200, 4], [580, 200, 4]])"}) {
    const Scene scene =
        pave(fmt::format(R"({{{}}}, {{"points": [[280, 20], [320, 380]]}})", upper), {.pieces = 2});
    EXPECT_EQ(warnings_, "");
    const Vec2 crossing(300.1, 200.1);
    EXPECT_GE(Surface(scene.faces({"structure"})).heights_at(crossing).at(0) -
                  Surface(scene.faces({"road"})).top(crossing),
              5)
        << upper;
  }
}

TEST_F(Heights, ARoadOnTheFloorOfAGorgePassesUnderItsBridge) {
  height_ = "clamp(abs(ground.east - 300m) - 60m, -40m, 0m)";
  pave(R"({"points": [[20, 200], [580, 200]]}, {"points": [[300, 20], [300, 380]]})",
       {.pieces = 2});
}

TEST_F(Heights, ADesignedRampClimbsToARaisedRoad) {
  height_ = "0m";
  pave(R"({"points": [[20, 300, 12], [580, 300, 12]]}, {"points": [[300, 20], [300, 300]]})");
  EXPECT_EQ(built("junctions").at(0)["on_deck"], true);
}

TEST_F(Heights, KeptHeightsTooCloseForHeadroomGetAWarning) {
  write(
      "roads.json",
      R"({"roads": [{"id": "high", "points": [[0, 50, 4], [100, 50, 4]]}, {"id": "low", "points": [[50, 0, 0], [50, 100, 0]]}]})");
  build(world());
  EXPECT_THAT(warnings_, HasSubstr("too little headroom over road \"low\""));
}

TEST_F(Heights, AnEditMovesNoFarRoad) {
  height_ = "14m * noise(scale: 120m)";
  const std::string roads =
      R"({"points": [[20, 100], [580, 100]]}, {"points": [[60, 20], [60, 240]]})";
  const auto west = [](Faces faces) {
    std::erase_if(faces, [](const Face& face) { return face[0].x() > 400; });
    return faces;
  };
  EXPECT_TRUE(west(pave(roads).paving()) ==
              west(pave(roads + R"(, {"points": [[570, 20], [570, 380]]})").paving()));
}

}  // namespace
}  // namespace wayside::test
