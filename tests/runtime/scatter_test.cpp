#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

class Scatter : public Sandbox {
 protected:
  /// A flower's root, and a vertex that shows its variant, turn and size.
  using Planted = std::set<std::array<double, 6>>;

  Scene grow(std::string_view scatters, std::string_view roads = "") {
    return build_folder(fmt::format(R"(
      flower Poppy {{ length = random(3cm .. 6cm), petals = 1, segments = [1, 1], core = none, stem = none }}
      flower Daisy : Poppy {{}}
      world W {{
        terrain = terrain {{ size = [300m, 80m], height = 6m * noise(scale: 50m) }}
        roads = [{}]
        scatter = [{}]
      }})",
                                    roads, scatters));
  }

  static Planted planted(const Scene& scene, std::string_view species, double west = 0) {
    Planted found;
    for (const Object& flower : scene.objects) {
      const Vec3& at = flower.origin;
      const Vec3& tip = flower.vertices.back();
      if (flower.rule == species && at.x() >= west)
        found.insert({at.x(), at.y(), at.z(), tip.x(), tip.y(), tip.z()});
    }
    return found;
  }
};

const std::string poppies = "scatter { species = [Poppy], spacing = 2m }";

TEST_F(Scatter, NoTwoAreCloserThanTheSpacingAcrossChunksAndSpecies) {
  for (const char* species : {"[Poppy]", "[Poppy, Daisy]"}) {
    const Scene scene = grow(fmt::format("scatter {{ species = {}, spacing = 1.5m }}", species));
    EXPECT_EQ(faults_in(scene, {.pieces = 0}), "");
    std::vector<Vec2> roots;
    for (const Object& flower : scene.with_role("flower")) roots.push_back(xy(flower.origin));
    EXPECT_GT(static_cast<double>(roots.size()), 0.4 * 300 * 80 / 2.25);
    std::ranges::sort(roots, {}, [](const Vec2& root) { return root.x(); });
    for (std::size_t i = 0; i < roots.size(); ++i) {
      for (std::size_t j = i + 1; j < roots.size() && roots[j].x() < roots[i].x() + 1.5; ++j)
        ASSERT_GE((roots[i] - roots[j]).norm(), 1.5);
    }
  }
}

TEST_F(Scatter, AddingASpeciesChangesNoOtherFlower) {
  const Planted alone = planted(grow(poppies), "Poppy");
  const Scene beside = grow("scatter { species = [Daisy], spacing = 2m }, " + poppies);
  EXPECT_TRUE(planted(beside, "Poppy") == alone);
  EXPECT_GT(planted(beside, "Daisy").size(), 1000);

  // In one scatter they share the ground, so the newcomer takes some places.
  const Scene mixed = grow("scatter { species = [Daisy, Poppy], weights = [1, 4], spacing = 2m }");
  EXPECT_TRUE(std::ranges::includes(alone, planted(mixed, "Poppy")));
  EXPECT_NEAR(static_cast<double>(planted(mixed, "Poppy").size()) /
                  static_cast<double>(planted(mixed, "Daisy").size()),
              4, 0.8);
}

TEST_F(Scatter, TwinsPlantOtherSpotsAndLeaveTheFirstAlone) {
  const Planted alone = planted(grow(poppies), "Poppy");
  const Scene triplets = grow(fmt::format("{0}, {0}, {0}", poppies));
  EXPECT_TRUE(std::ranges::includes(planted(triplets, "Poppy"), alone));
  std::set<std::pair<double, double>> roots;
  for (const Object& flower : triplets.with_role("flower"))
    roots.emplace(flower.origin.x(), flower.origin.y());
  EXPECT_EQ(roots.size(), triplets.with_role("flower").size());
  EXPECT_GT(roots.size(), 2.9 * static_cast<double>(alone.size()));
}

TEST_F(Scatter, ADensityOrARoadInOnePlaceMovesNoFlowerElsewhere) {
  const Scene plain = grow(poppies);
  const Scene thinned = grow(
      "scatter { species = [Poppy], spacing = 2m, density = if ground.east < 150m then 0.5 else 1 "
      "}");
  EXPECT_TRUE(planted(thinned, "Poppy", 150) == planted(plain, "Poppy", 150));
  EXPECT_TRUE(std::ranges::includes(planted(plain, "Poppy"), planted(thinned, "Poppy")));
  EXPECT_NEAR(static_cast<double>(planted(thinned, "Poppy").size()) /
                  static_cast<double>(planted(plain, "Poppy").size()),
              0.75, 0.03);

  const Scene with_road = grow(poppies, "route { points = [[40m, 5m], [60m, 75m]] }");
  EXPECT_EQ(faults_in(with_road), "");
  EXPECT_TRUE(planted(with_road, "Poppy", 150) == planted(plain, "Poppy", 150));
}

TEST_F(Scatter, RoadDistanceIsFromThePavedEdge) {
  const Scene scene = grow(
      "scatter { species = [Poppy], spacing = 50cm, density = if ground.road_distance > 2m and "
      "ground.road_distance < 5m then 1 else 0 }",
      "route { points = [[100m, 0m], [100m, 80m]] }");
  Eigen::AlignedBox1d distances;
  for (const Object& flower : scene.with_role("flower"))
    distances.extend(Eigen::Vector<double, 1>(std::abs(flower.origin.x() - 100) - 3.5));
  EXPECT_NEAR(distances.min().x(), 2, 0.05);
  EXPECT_NEAR(distances.max().x(), 5, 0.05);
}

TEST_F(Scatter, ClumpsCoverTheirShareAndKeepSpeciesTogether) {
  const auto all = static_cast<double>(planted(grow(poppies), "Poppy").size());
  EXPECT_NEAR(
      static_cast<double>(
          planted(grow("scatter { species = [Poppy], spacing = 2m, clump = 6m, cover = 30% }"),
                  "Poppy")
              .size()) /
          all,
      0.3, 0.05);
  const std::vector<Object> flowers =
      grow("scatter { species = [Poppy, Daisy], spacing = 2m, clump = 20m }").with_role("flower");
  double pairs = 0;
  double alike = 0;
  for (const Object& a : flowers) {
    for (const Object& b : flowers) {
      if (&a == &b || (a.origin - b.origin).squaredNorm() > 16) continue;
      ++pairs;
      alike += a.rule == b.rule ? 1 : 0;
    }
  }
  EXPECT_GT(alike / pairs, 0.75);
}

TEST_F(Scatter, VariantsAreSharedAndTheWebTargetPlacesThemAlike) {
  const std::vector<Object> plain =
      grow("scatter { species = [Poppy], spacing = 3m, variants = 5 }").with_role("flower");
  std::set<std::string> names;
  for (const Object& flower : plain) names.insert(flower.name);
  EXPECT_EQ(names.size(), 5);
  const std::vector<Object> instanced =
      build(read_file("world.way"), {"--target", "web"}).with_role("flower");
  EXPECT_THAT(read_file("out.glb"),
              HasSubstr(R"("extensionsRequired":["EXT_mesh_gpu_instancing"])"));
  ASSERT_EQ(instanced.size(), plain.size());
  for (const Object& flower : plain) {
    ASSERT_TRUE(std::ranges::any_of(instanced, [&](const Object& other) {
      return (other.vertices.back() - flower.vertices.back()).norm() < 1e-4;
    }));
  }
}

TEST_F(Scatter, BillionsAreRefusedAtOnce) {
  EXPECT_THAT(refusal("flower F {}\nworld W { terrain = terrain { size = [1km, 1km] }\n scatter = "
                      "[scatter { species = [F], spacing = 1cm }] }"),
              HasSubstr("world.way:3:48: error: this spacing gives about 6600000000 places for "
                        "flowers, and the limit is 1000000000"));
}

}  // namespace
}  // namespace wayside::test
