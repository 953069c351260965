#include "road_test.hpp"
#include "runtime/formats/raster/images.hpp"

namespace wayside::test {
namespace {

using Presets = RoadTest;

const std::string straight = R"({"points": [[0, 0], [200, 0]]})";
const std::string crossing = straight + R"(, {"points": [[100, -100], [100, 100]]})";

TEST_F(Presets, WidthsAddUpAndARoadMayOverrideThem) {
  rules_ = "road R { lanes = 4, lane_width = 3m, shoulder = 1m, median = 2m, sidewalk = 1.5m }";
  const Scene scene = pave(straight);
  EXPECT_EQ(bounds_of(scene.paving()).sizes().y(), 16);
  EXPECT_NEAR(bounds_of(scene.faces({"sidewalk"})).sizes().y(), 19, 0.001);
  EXPECT_NEAR(bounds_of(scene.faces({"marking"})).max().y(), 7.06, 0.001);
  EXPECT_NEAR(bounds_of(scene.faces({"sidewalk"}, "Lawn")).sizes().y(), 1.6, 0.001);
  const Scene wider = pave(R"({"width": 24, "points": [[0, 0], [200, 0]]})");
  EXPECT_EQ(bounds_of(wider.paving()).sizes().y(), 24);
  EXPECT_NEAR(bounds_of(wider.faces({"marking"})).max().y(), 10.56, 0.001);
}

TEST_F(Presets, ACustomSectionShapesThePaving) {
  rules_ = "road R { section = [[-4m, 0.2m], [-1m, 0m], [4m, 0m]], markings = [] }";
  const Surface paving(pave(crossing).paving());
  EXPECT_NEAR(paving.top({20.1, 2.5}), 0.1, 0.002);
  EXPECT_NEAR(paving.top({20.1, -3.9}), 0, 0.002);
}

TEST_F(Presets, DashesKeepTheirLengthInBendsAndOverUnevenPoints) {
  rules_ =
      "road R { markings = [marking { offsets = both_sides(3m), width = 10cm, dash = 2m, gap = 3m "
      "}] }";
  const Scene scene = pave(
      R"({"points": [[10, 10], [400, 10], [400.01, 10], [401, 10], [440, 10], [440, 50], [400, 70]]})");
  const std::vector<Faces> dashes = pieces_of(scene.faces({"marking"}));
  EXPECT_NEAR(static_cast<double>(dashes.size()), 2 * 510 / 5.0, 3);
  for (const Faces& dash : dashes) EXPECT_NEAR(area_of(dash), 0.2, 0.004) << dash[0][0].transpose();
}

TEST_F(Presets, UvsAreEvenAndContinuousBetweenChunks) {
  rules_ = "road R { surface = material { tile = 4m } }";
  const std::vector<Object> chunks =
      pave(R"({"points": [[0, 9], [3, 9], [3.01, 9], [700, 9], [701, 9], [1200, 9]]})")
          .with_role("road");
  EXPECT_EQ(chunks.size(), 3);
  for (const Object& chunk : chunks) {
    for (std::size_t i = 0; i < chunk.uvs.size(); ++i) {
      EXPECT_LT(
          (chunk.uvs[i] * 4 - Vec2(12.5 - chunk.vertices[i].y(), -chunk.vertices[i].x())).norm(),
          0.002);
    }
  }
}

TEST_F(Presets, LinesStopAtJunctionsWhereTheLesserRoadGivesWay) {
  rules_ = R"(road R { priority = 2, markings = [marking { double = true }] }
              road Side { sidewalk = 1m, paint = YellowPaint })";
  const Scene scene = pave(straight + R"(, {"preset": "Side", "points": [[100, 0], [100, 100]]})");
  const Surface junction(scene.faces({"junction"}));
  for (const Face& face : scene.faces({"marking"}))
    EXPECT_TRUE(junction.heights_at(xy(centre_of(face))).empty());
  EXPECT_EQ(Surface(scene.faces({"marking"})).heights_at({20.1, 0.1}).size(), 1);
  EXPECT_EQ(Surface(scene.faces({"marking"})).heights_at({20.1, 0.01}).size(), 0);

  std::vector<Faces> across = pieces_of(scene.faces({"marking"}, "YellowPaint"));
  EXPECT_EQ(
      std::erase_if(
          across, [](const Faces& bar) { return std::abs(bounds_of(bar).sizes().y() - 3) < 0.01; }),
      6);
  ASSERT_EQ(across.size(), 1);
  // Traffic heading south keeps to the west.
  EXPECT_NEAR(bounds_of(across[0]).min().x(), 96.8, 0.01);
  EXPECT_NEAR(bounds_of(across[0]).max().x(), 100, 0.01);
}

TEST_F(Presets, ThingsAlongARoadStandOnItsSidewalkAndStopShortOfJunctions) {
  rules_ = R"(road R {
    sidewalk = 2m
    along = row(stretch.path |> offset(side: 4.5m), lantern(), 20m)
    at_junctions = place(post(point(), square(0.1m), 2m) |> part("prop", Timber), arm.path.end |> offset(side: 4m))
  })";
  const Scene scene = pave(crossing);
  const Surface sidewalk(scene.faces({"sidewalk"}));
  const Eigen::AlignedBox3d junction = bounds_of(scene.faces({"junction"}));
  std::map<std::string, int> counts;
  for (const Object& prop : scene.with_role("prop")) {
    ++counts[prop.material];
    EXPECT_TRUE(sidewalk.passes_near(prop.origin, 0.15));
    EXPECT_EQ(junction.exteriorDistance(prop.origin) > 5, prop.material != "Timber");
  }
  EXPECT_EQ(counts["Iron"], 16);
  EXPECT_EQ(counts["Timber"], 4);
}

TEST_F(Presets, ADesignersTexturesAreCarriedAsTheyAre) {
  const std::string image = encode_png(std::vector<std::uint8_t>(48, 128), 4, 3);
  write("my tiles/tar #1.PNG", image);
  rules_ = R"(material Tar { texture = "my tiles/tar #1.PNG", normal = texture }
              road R { surface = Tar })";
  const Object in_folder = pave(straight).with_role("road").at(0);
  const Object in_file = build(world()).with_role("road").at(0);
  for (const Object& road : {in_folder, in_file}) {
    EXPECT_EQ(road.material, "Tar");
    EXPECT_EQ(road.texture, image);
    EXPECT_TRUE(road.has_tangents);
  }
  write("my tiles/tar #1.PNG", image.substr(0, 40));
  EXPECT_THAT(refusal(world()),
              HasSubstr("world.way:1:26: error: my tiles/tar #1.PNG is cut short"));
}

TEST_F(Presets, EveryShippedOneMeetsEveryOther) {
  rules_ = "import \"roads\"\nroad R {}";
  height_ = "3m * noise(scale: 200m)";
  std::vector<std::string> roads;
  int at = 40;
  for (const char* preset : {"Highway", "Rural", "Avenue", "Street", "Cobbled", "DirtTrack"}) {
    roads.push_back(fmt::format(
        R"({{"preset": "{0}", "points": [[{1}, 10], [{1}, 390]]}}, {{"preset": "{0}", "points": [[10, {1}], [390, {2}]]}})",
        preset, at, at + 20));
    at += 62;
  }
  pave(fmt::format("{}", fmt::join(roads, ",")));
  EXPECT_EQ(built("junctions").size(), 36);
}

}  // namespace
}  // namespace wayside::test
