#include "glb_file.hpp"
#include "invariants.hpp"
#include "runtime/formats/raster/images.hpp"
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

TEST_F(Flowers, FusedPetalsCloseIntoOneTubeAtEveryStageOfBloom) {
  for (const double bloom : {0.0, 0.5, 1.0}) {
    const Object flower =
        build(petal(fmt::format("petals = 5, fused = 60%, ruffle = 5%, variation = 20%, bloom = {}",
                                bloom)))
            .objects.at(0);
    for (std::size_t number = 0; number < 5; ++number) {
      for (std::size_t row = 0; row <= 3; ++row) {
        EXPECT_LT((flower.vertices[30 * number + 5 * row] -
                   flower.vertices[30 * ((number + 1) % 5) + 5 * row + 4])
                      .norm(),
                  1e-6);
      }
    }
  }
}

TEST_F(Flowers, ABudIsNarrowAndUprightAndOpensSteadily) {
  double width = 0;
  for (const double bloom : {0.0, 0.3, 0.7, 1.0}) {
    const Vec3 size =
        bounds_of(build(petal(fmt::format("bloom = {}", bloom))).faces({"flower"})).sizes();
    EXPECT_GT(size.x(), std::exchange(width, size.x()));
    EXPECT_EQ(size.z() > size.x(), bloom < 0.5);
  }
}

TEST_F(Flowers, TwistRuffleAndVariationDoWhatTheySay) {
  const auto vertices = [&](std::string_view more) {
    return build(petal(fmt::format("petals = 2, tip_factor = 0, {}", more))).objects.at(0).vertices;
  };
  const std::vector<Vec3> plain = vertices("");
  const std::vector<Vec3> twisted = vertices("twist = 90deg");
  EXPECT_LT((twisted[29] - twisted[25] - Vec3(0, 0, 0.5)).norm(), 1e-6);
  const std::vector<Vec3> ruffled = vertices("ruffle = 10%");
  EXPECT_EQ(ruffled[0], plain[0]);
  EXPECT_NEAR(ruffled[29].z() - plain[29].z(), 0.08 * std::cos(3.2 * pi), 1e-6);
  const std::vector<Vec3> varied = vertices("variation = 10%");
  EXPECT_NEAR(plain[27].norm(), plain[57].norm(), 1e-6);
  EXPECT_GT(std::abs(varied[27].norm() - varied[57].norm()), 1e-3);
  EXPECT_NEAR(varied[27].norm() / plain[27].norm(), 1, 0.1);
}

TEST_F(Flowers, FloretsLieOnVogelsSpiral) {
  const Object flower =
      build("flower F { stem = none, core = core { florets = 500, radius = sqrt(500) * 1m } }")
          .objects.at(0);
  std::vector<Vec2> tips;
  for (std::size_t i = flower.vertices.size() - 5 * 500; i < flower.vertices.size(); i += 5)
    tips.push_back(xy(flower.vertices[i]));
  EXPECT_LT((tips[0] - Vec2(-0.73736888, 0.67549029)).norm(), 1e-6);
  double closest = infinity;
  for (std::size_t i = 0; i < tips.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) closest = std::min(closest, (tips[i] - tips[j]).norm());
  }
  EXPECT_NEAR(closest, 1.60195024, 1e-5);
}

TEST_F(Flowers, MasksAreCrispOnAPetalOfOneQuad) {
  write("top.png", encode_png(std::vector<std::uint8_t>{255, 255, 0, 0, 0, 0, 0, 0}, 1, 1));
  const Object petals = build_folder(R"(flower F {
    segments = [1, 1], core = none, stem = none
    palette = [#ff0000, #00ff00, #0000ff]
    masks = [mask { amount = if petal.u > 0.5 then 1 else 0 }, mask { image = "top.png" }]
  })")
                            .objects.at(0);
  const Image texture({"", "", petals.texture, true}, "");
  EXPECT_EQ(texture.light(0.48, 0.6), (LinearRgb{1, 0, 0}));
  EXPECT_EQ(texture.light(0.52, 0.6), (LinearRgb{0, 1, 0}));
  EXPECT_EQ(texture.light(0.7, 0.1), (LinearRgb{0, 0, 1}));
}

TEST_F(Flowers, WhorlsLeavesAndClustersAddTheirParts) {
  const auto pieces = [&](std::string_view more) {
    return pieces_of(
               build(fmt::format("flower F {{ petals = 1, spread = 1cm, core = none, {} }}", more))
                   .faces({"flower"}))
        .size();
  };
  EXPECT_EQ(pieces("whorls = [whorl { petals = 3, spread = 5cm }], stem = stem { leaves = leaves { "
                   "petals = 4 } }"),
            1 + 3 + 1 + 4);
  EXPECT_EQ(pieces("cluster = spike { heads = 9, stalk = 0m }"), 9 + 1);
  // A petal has 48 triangles, a stalk 6, and a straight stem 10.
  EXPECT_EQ(build("flower F { petals = 1, core = none, stem = stem { bend = 0deg }, cluster = "
                  "umbel { rays = 4, heads = 3 } }")
                .faces({"flower"})
                .size(),
            12 * 48 + (12 + 4) * 6 + 10);
  EXPECT_THAT(refusal("flower F { petals = 200, cluster = umbel { rays = 200, heads = 200 } }"),
              HasSubstr("world.way:1:8: error: this flower has"));
}

TEST_F(Flowers, AStemCurvesAndSwaysMoreTowardsItsTop) {
  const Object flower =
      build("flower F { core = none, length = 1mm, stem = stem { height = 1m, bend = 90deg } }")
          .objects.at(0);
  EXPECT_LT((flower.vertices[0] - Vec3(0, -2 / pi, 2 / pi)).norm(), 0.01);
  for (std::size_t i = 0; i < flower.vertices.size(); ++i) {
    if (flower.vertices[i].z() <= 0) {
      EXPECT_EQ(flower.colours[i].w(), 0);
    }
  }
  EXPECT_NEAR(flower.colours[0].w(), 0.75, 0.01);
  EXPECT_NEAR(flower.colours[34].w(), 1, 0.01);
}

TEST_F(Flowers, LowerLevelsOfDetailAreSmallerAndKeepTheirSize) {
  const Scene scene = build("flower F { segments = [8, 12], lods = 2 }");
  ASSERT_EQ(scene.objects.size(), 1);
  const Glb file("out.glb");
  EXPECT_EQ(file.json["meshes"][0]["extras"]["lods"], Json({1, 2}));
  EXPECT_EQ(file.json["meshes"][2]["name"], "F 1_LOD2");
  EXPECT_LT(file.faces(1).size(), file.faces(0).size() / 2);
  EXPECT_LT(file.faces(2).size(), file.faces(1).size());
  EXPECT_LT((bounds_of(file.faces(1)).sizes() - bounds_of(file.faces(0)).sizes()).norm(), 0.005);
}

TEST_F(Flowers, EveryShippedSpeciesIsSound) {
  for (const char* species : {"Tulip", "MorningGlory", "Daisy", "Poppy", "Rose", "Sunflower",
                              "Lily", "Lavender", "CowParsley", "Bluebell", "Wildflower"}) {
    EXPECT_EQ(faults_in(build("import \"flowers\"", {species, "--count", "25"}), {.pieces = 0}), "")
        << species;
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
