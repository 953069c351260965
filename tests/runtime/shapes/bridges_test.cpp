#include "road_test.hpp"

namespace wayside::test {
namespace {

/// A level deck 240 m long and 7 m wide, 30 m over flat ground; its paving's edges are at 29.93 m.
class Bridges : public RoadTest {
 protected:
  Scene bridge(std::string_view style, const Expectations& expected = {}) {
    height_ = "0m";
    rules_ = fmt::format("import \"bridges\"\nroad R {{ bridge = {} }}", style);
    Scene scene = pave(R"({"id": "high", "points": [[100, 200, 30], [340, 200, 30]]})", expected);
    if (expected.pieces == 1) {
      EXPECT_EQ(loose_parts_in(scene), "");
    }
    return scene;
  }

  /// The boxes round a role's separate bodies.
  static std::vector<Eigen::AlignedBox3d> bodies(const Scene& scene, const std::string& role) {
    std::vector<Eigen::AlignedBox3d> boxes;
    for (const Faces& piece : pieces_of(scene.faces({role}))) boxes.push_back(bounds_of(piece));
    return boxes;
  }

  static double volume_of(const Faces& faces) {
    double volume = 0;
    for (const Face& face : faces)
      volume += (face[0] - Vec3(220, 200, 10)).dot(normal_of(face)) / 6;
    return volume;
  }
};

TEST_F(Bridges, AnArchHasARibOnEachSideOfEachBay) {
  for (const int arches : {1, 3, 6}) {
    const Scene scene =
        bridge(fmt::format("Arch {{ arches = {}, thickness = 1.2m, crown = -3m }}", arches));
    const auto ribs = bodies(scene, "arch");
    ASSERT_EQ(ribs.size(), 2 * arches);
    for (const Eigen::AlignedBox3d& rib : ribs) {
      EXPECT_NEAR(rib.sizes().y(), 1.2, 1e-3);
      EXPECT_NEAR(rib.sizes().x(), 240.0 / arches, 1.3);
      EXPECT_NEAR(rib.max().z(), 29.93 - 3 + 0.6, 0.05);
      EXPECT_LT(rib.min().z(), 0);
    }
    const std::vector<double> crown =
        Surface(scene.faces({"arch"})).heights_at({100.01 + 120.0 / arches, 203});
    EXPECT_NEAR(crown.back() - crown.front(), 1.2, 0.03);
  }
}

TEST_F(Bridges, PillarsComeAtTheirFrequency) {
  for (const int spacing : {4, 10}) {
    const Scene scene = bridge(
        fmt::format("Arch {{ arches = 3, pillar_frequency = 1 / {}m, crown = -4m }}", spacing));
    EXPECT_EQ(bodies(scene, "pillar").size(), 2 * 3 * (80 / spacing - 1));
  }
}

TEST_F(Bridges, WithTheCrownOverTheDeckItHangs) {
  const auto uprights =
      bodies(bridge("Arch { arches = 1, crown = 30m, thickness = 1m, pillar_frequency = 1 / 10m }"),
             "pillar");
  // The rib meets the deck 120 m / sqrt(2) from its crown.
  EXPECT_EQ(std::ranges::count_if(uprights, [](const auto& box) { return box.max().z() > 30; }),
            2 * 17);
  EXPECT_EQ(uprights.size(), 2 * 23);
}

TEST_F(Bridges, EveryTenthPostIsLargerButNotAtTheEnds) {
  std::vector<int> large;
  int posts = 0;
  for (const Eigen::AlignedBox3d& box :
       bodies(bridge("bridge { parts = railing(span.edges[0], Steel, spacing: 6m) }"), "railing")) {
    if (box.sizes().x() > 1) continue;
    ++posts;
    if (box.sizes().x() > 0.2) large.push_back(static_cast<int>(std::lround(box.center().x())));
  }
  EXPECT_EQ(posts, 41);
  EXPECT_THAT(large, testing::ElementsAre(160, 220, 280));
}

TEST_F(Bridges, APiersFootIsLevelAndUnderItsLowestCorner) {
  height_ = "(ground.north - 200m) * 0.8";
  rules_ =
      "road R { bridge = bridge { parts = column(at(span.path, 0.5) |> offset(up: -1m), "
      "square(6m)) |> part(\"pier\", Stone) } }";
  const Faces pier = pave(R"({"points": [[100, 200, 30], [340, 200, 30]]})").faces({"pier"});
  EXPECT_NEAR(bounds_of(pier).min().z(), -2.4 - 0.6, 0.01);
  EXPECT_NEAR(volume_of(pier), 36 * bounds_of(pier).sizes().z(), 0.01);
}

TEST_F(Bridges, ArchesKeepToTheStraightMiddleAndPiersCarryTheCurvedEnds) {
  height_ = "0m";
  rules_ = "road R { bridge = Arch { arches = 2 } }";
  const Scene scene =
      pave(R"({"points": [[40, 140, 25], [100, 200, 25], [440, 200, 25], [500, 140, 25]]})");
  EXPECT_NEAR(bounds_of(scene.faces({"arch"})).sizes().y(), 7, 1.2);
  EXPECT_GE(std::ranges::count_if(bodies(scene, "pier"),
                                  [](const auto& box) { return box.center().y() < 195; }),
            10);
}

TEST_F(Bridges, ARoadChoosesByTheSpanOrByItsPlace) {
  height_ = "min(0m, min(abs(ground.east - 150m) - 80m, max(abs(ground.east - 450m) - 30m, -11m)))";
  const auto styles = [&] {
    std::set<std::string> rules;
    for (const Object& pier : pave(R"({"points": [[20, 200], [580, 200]]})").with_role("pier"))
      rules.insert(pier.rule);
    return rules;
  };
  EXPECT_THAT(styles(), testing::ElementsAre("Arch", "Causeway"));
  rules_ =
      "import \"bridges\"\nroad R { bridge = if passes(span, [450m, 205m]) then Truss else "
      "super.bridge }";
  EXPECT_THAT(styles(), testing::ElementsAre("Arch", "Truss"));
}

TEST_F(Bridges, EveryStyleKeepsOffTheRoadsBelow) {
  height_ = "0m";
  for (const std::string_view style : bridge_styles) {
    if (style == "Arch" || style == "SteelArch") continue;  // their ribs need more height than this
    rules_ = fmt::format(
        "import \"bridges\"\nroad R {{ bridge = {} }}\nroad Wide {{ lanes = 4, sidewalk = 2m }}",
        style);
    const Scene scene = pave(
        R"({"points": [[100, 200, 10], [340, 200, 10]]}, {"preset": "Wide", "points": [[200, 100], [240, 300]]})",
        {.pieces = 2});
    const Surface below(scene.faces({"road", "sidewalk"}));
    for (const Face& face : scene.faces({"pier"}))
      ASSERT_TRUE(below.heights_at(xy(face[0])).empty()) << style;
  }
}

TEST_F(Bridges, ADeckThatRunsAlongOverARoadStandsOnPortals) {
  height_ = "0m";
  const Scene scene =
      pave(R"({"points": [[100, 200, 9], [340, 200, 9]]}, {"points": [[50, 200], [400, 200]]})",
           {.pieces = 2});
  EXPECT_GE(bodies(scene, "pier").size(), 20);
  EXPECT_EQ(loose_parts_in(scene), "");
}

TEST_F(Bridges, RampsForkInTheAirOnSteepCurvedDecks) {
  height_ = "0m";
  rules_ = "road R { sidewalk = 1.5m }";
  const Scene scene =
      pave(R"({"points": [[20, 200, 0], [200, 200, 20], [400, 200, 20], [580, 200, 0]]},
                              {"curve": "bezier", "points": [[250, 200, 20], [400, 220, 20], [420, 330, 10], [300, 380, 0]]})");
  EXPECT_EQ(built("junctions").at(0)["on_deck"], true);
  EXPECT_EQ(loose_parts_in(scene), "");
  const Surface under(scene.faces({"structure"}));
  for (const Face& face : scene.faces({"deck"}))
    ASSERT_TRUE(under.passes_near(centre_of(face), 1)) << centre_of(face).transpose();
}

TEST_F(Bridges, DamageCutsAJaggedCappedGapAndDropsThePieces) {
  const std::string style = "Arch { arches = 1, material = Steel, damage_at = 0.5, damage = ";
  const Scene whole = bridge(style + "0% }");
  const Scene ruin = bridge(style + "25% }", {.pieces = 2});
  const std::vector<Faces> decks = pieces_of(ruin.faces({"deck"}));
  EXPECT_NEAR(area_of(ruin.faces({"deck"})), 180 * 7, 20);
  std::set<long> teeth;
  for (const auto& [from, to] : open_edges_of(decks.at(0))) {
    if (std::abs(from.y() - 200) < 3.4 && std::abs(from.x() - 220) < 40)
      teeth.insert(std::lround(from.x() * 10));
  }
  EXPECT_GT(teeth.size(), 4);

  // With every cut capped, the bodies enclose what they did before.
  const std::set<std::string> roles = {"arch", "pillar", "structure", "railing"};
  for (const char* material : {"Steel", "Concrete"}) {
    EXPECT_NEAR(volume_of(ruin.faces(roles, material)) / volume_of(whole.faces(roles, material)), 1,
                0.002)
        << material;
  }
  const Eigen::AlignedBox3d fallen = bounds_of(ruin.faces({"structure"}, "Asphalt"));
  EXPECT_LT(fallen.min().z(), 1);
  EXPECT_THAT(fallen.max().z(), testing::AllOf(testing::Gt(0), testing::Lt(5)));
}

TEST_F(Bridges, TheSeedChoosesWhereTheDamageIs) {
  const auto first_part = [&](const char* seed) {
    return area_of(
        pieces_of(build("bridge B : Causeway { damage = 20% }", {"--seed", seed}).faces({"deck"}))
            .at(0));
  };
  EXPECT_EQ(first_part("1"), first_part("1"));
  EXPECT_GT(std::abs(first_part("1") - first_part("2")), 10);
}

TEST_F(Bridges, ClipKeepsOneSideAndCapsIt) {
  const Scene scene = bridge(R"(bridge {
    let p = at(span.path, 0.5) |> offset(side: 20m)
    parts = post(p, square(2m), 4m) |> clip(at: offset(p, up: 2m), towards: offset(p, up: 3m, side: 0.5m)) |> part("structure", Stone)
  })");
  EXPECT_NEAR(volume_of(scene.faces({"structure"})), 8, 0.02);
  EXPECT_NEAR(bounds_of(scene.faces({"structure"})).sizes().z(), 2.5, 0.002);
}

TEST_F(Bridges, ImpossibleValuesGetALocatedMessage) {
  EXPECT_THAT(refusal("bridge B : Arch { arches = 0 }"),
              HasSubstr("world.way:1:28: error: `arches` must be in 1 .. 64"));
  EXPECT_THAT(refusal("bridge B : Arch { pillar_frequency = 1 / 0.001mm }"),
              HasSubstr("world.way:1:38: error: `pillar_frequency` must be in"));
  EXPECT_THAT(
      refusal("bridge B { parts = railing(span.edges[0], Steel, spacing: 0.001mm) }"),
      testing::StartsWith("world.way:1:8: error: this puts more than 1000000 points on one path"));
  EXPECT_THAT(refusal("bridge B { parts = slab(span, 1m) |> part(\"deck\", Stone) }"),
              HasSubstr("\"deck\" is not a role"));
}

}  // namespace
}  // namespace wayside::test
