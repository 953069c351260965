#include <nlohmann/json.hpp>
#include <sstream>

#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

class Surveys : public Sandbox {
 protected:
  /// `land.asc`: 40 x 40 samples, whose rows count from the south.
  static void write_grid(const std::function<double(int, int)>& height, std::string_view more = "",
                         std::string_view place = "xllcenter 500000\nyllcenter 4200000") {
    std::string text = fmt::format("ncols 40\nnrows 40\n{}\ncellsize 10\n{}\n", place, more);
    for (int i = 0; i < 1600; ++i) text += fmt::format("{} ", height(i % 40, 39 - i / 40));
    write("land.asc", text);
  }
  static double level(int /*column*/, int /*row*/) { return 1000; }

  static void translate(std::string_view options) {
    shell(fmt::format("gdal_translate -q {} land.asc land.tif", options));
  }
  /// Changes the value of one of `land.tif`'s keys.
  static void set_key(std::uint16_t key, std::uint16_t value) {
    const auto bytes = [](std::uint16_t word) {
      return std::string{static_cast<char>(word % 256), static_cast<char>(word / 256)};
    };
    std::string tiff = read_file("land.tif");
    write("land.tif",
          tiff.replace(tiff.find(bytes(key) + bytes(0) + bytes(1)) + 6, 2, bytes(value)));
  }

  static std::string rule(std::string_view file, std::string_view more = "") {
    return fmt::format(R"(terrain T {{ source = "{}", {} }})", file, more);
  }
  Eigen::AlignedBox3d bounds(std::string_view file, std::string_view more = "") {
    return bounds_of(build_folder(rule(file, more)).faces({"terrain"}));
  }
  void expect_heights(std::string_view file, double low, double high, std::string_view more = "") {
    const Eigen::AlignedBox3d box = bounds(file, more);
    EXPECT_NEAR(box.min().z(), low, 1e-3) << file << more;
    EXPECT_NEAR(box.max().z(), high, 1e-3) << file << more;
  }
  static nlohmann::json geography() {
    return nlohmann::json::parse(read_file("out/manifest.json"))["geography"];
  }
};

TEST_F(Surveys, AVerticalSystemGivesTheUnitScaleAndOffset) {
  write_grid(level);
  translate("-a_srs EPSG:26910+6360");
  expect_heights("land.tif", 304.8006, 304.8006);
  expect_heights("land.tif", 304.8006, 304.8006, R"(crs = "EPSG:26910")");
  expect_heights("land.tif", 1000, 1000, "height_unit = 1m");
  expect_heights("land.asc", 304.8006, 304.8006, R"(crs = "EPSG:26910+6360")");
  translate("-a_srs EPSG:25832+5783 -a_scale 0.1 -a_offset 200");
  expect_heights("land.tif", 300, 300);
  translate("-a_srs EPSG:25832+5783 -a_scale 0.1 -a_offset 200 -co GEOTIFF_VERSION=1.0");
  expect_heights("land.tif", 300, 300);
  translate("-a_srs EPSG:32631+5715");  // depths
  expect_heights("land.tif", -1000, -1000);
}

TEST_F(Surveys, AHeightUnitInDoubtIsAskedFor) {
  write_grid(level);
  translate("-a_srs EPSG:26910+5703 -co GEOTIFF_VERSION=1.0");
  set_key(4099, 9003);
  EXPECT_THAT(refusal(rule("land.tif")), HasSubstr("two that differ"));
  set_key(4096, 32767);
  expect_heights("land.tif", 304.8006, 304.8006);
  write(
      "land.asc.aux.xml",
      R"(<PAMDataset><PAMRasterBand band="1"><UnitType>cubit</UnitType></PAMRasterBand></PAMDataset>)");
  EXPECT_THAT(refusal(rule("land.asc")), HasSubstr(R"(has heights in "cubit")"));
  expect_heights("land.asc", 450, 450, "height_unit = 45cm");
}

TEST_F(Surveys, AnOwnProjectionInFeetIsScaledOnce) {
  const std::string crs = "+proj=tmerc +lon_0=-120 +datum=NAD83 +units=us-ft";
  write_grid(level);
  translate(fmt::format("-a_srs '{}'", crs));
  EXPECT_THAT(refusal(rule("land.tif")), HasSubstr("has coordinates in feet"));
  for (const std::string& more : {std::string(), fmt::format(R"(crs = "{}")", crs)}) {
    const Vec3 far = bounds("land.tif", "height_unit = 1ft, " + more).max();
    EXPECT_LT((far - Vec3(118.872, 118.872, 304.8)).norm(), 2e-3) << more;
  }
}

TEST_F(Surveys, SmallUnitsMakeNoVoids) {
  write_grid([](int column, int) {
    return column < 9 ? -9999 : column < 20 ? -40'000 : 1'200'000;
  });
  translate("-a_scale 0.001");
  expect_heights("land.tif", -40, 1200);
  expect_heights("land.asc", -40, 1200, "height_unit = 1mm");
  EXPECT_NEAR(Surface(build(rule("land.tif")).faces({"terrain"})).top({20, 20}), -9.999, 1e-3);
}

TEST_F(Surveys, AbsentTilesAreVoids) {
  write_grid([](int column, int) { return column < 16 ? -999 : 800; }, "NODATA -999");
  expect_heights("land.asc", 800, 800);
  translate("-a_nodata -999 -co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16");
  expect_heights("land.tif", 800, 800);
  write_grid(level, "MISSING -999");
  EXPECT_THAT(refusal(rule("land.asc")), HasSubstr("land.asc:6:1"));
}

TEST_F(Surveys, ABorderOfZerosIsNamedButASeaIsNot) {
  const auto inland = [](int column, int row) { return 15 - std::hypot(column - 20, row - 20); };
  write_grid([&](int column, int row) { return inland(column, row) > 0 ? 800 : 0; });
  EXPECT_THAT(refusal(rule("land.asc")),
              testing::AllOf(HasSubstr("border of zeros"), HasSubstr("`nodata = 0`")));
  expect_heights("land.asc", 800, 800, "nodata = 0");
  expect_heights("land.asc", 0, 800, "nodata = none");
  expect_heights("land.asc", 800, 800, "area = [[150m, 150m], [250m, 250m]]");
  write_grid([&](int column, int row) { return 30 * std::max(0.0, inland(column, row)); });
  expect_heights("land.asc", 0, 450);
}

TEST_F(Surveys, ZerosAreNamedBetweenTilesAndAfterResampling) {
  write_grid([](int column, int /*row*/) { return column / 5 == 4 ? 0 : 800; });
  EXPECT_THAT(refusal(rule("land.asc")), HasSubstr("`nodata = 0`"));
  write_grid([](int column, int row) { return std::hypot(column - 20, row - 20) < 15 ? 800 : 0; });
  for (const char* kernel : {"average", "bilinear", "cubic"}) {
    translate(fmt::format("-ot Float32 -outsize 29 29 -r {}", kernel));
    EXPECT_THAT(refusal(rule("land.tif")), HasSubstr("`-dstnodata`")) << kernel;
  }
}

TEST_F(Surveys, AnUndeclaredVoidIsFilledInAScaledFileUnlessTheLandReachesIt) {
  for (const double gap : {-32768, -9999}) {
    write_grid([&](int column, int row) { return column == 9 && row == 9 ? gap : 100; });
    translate("-ot Int16 -a_scale 0.01 -a_offset 800");
    expect_heights("land.tif", 801, 801);
  }
  write_grid([](int column, int /*row*/) { return -9999 + 50 * column; });
  translate("-ot Int16 -a_scale 0.01 -a_offset 800");
  expect_heights("land.tif", 700.01, 719.51);
}

TEST_F(Surveys, TheDatasetsNodataValuesAreVoids) {
  write_grid([](int column, int row) { return column == 9 && row == 9 ? 7 : 1000; });
  for (const char* profile : {"GDALGeoTIFF", "GeoTIFF"}) {
    translate(fmt::format("-mo NODATA_VALUES=7 -co PROFILE={}", profile));
    expect_heights("land.tif", 1000, 1000);
  }
}

TEST_F(Surveys, DiffSeesAChangedSidecar) {
  write_grid(level);
  write("land.way", rule("land.asc"));
  shell("mkdir old new && cp land.* old && cp land.* new");
  write("new/land.prj", "Projection UTM\nZone 10\nDatum NAD83\nUnits METERS\nZunits FEET\n");
  EXPECT_THAT(run({"diff", "old", "new"}).out, HasSubstr("source: changes within"));
}

TEST_F(Surveys, AnArcInfoProjectionIsTheSystemThatGdalFinds) {
  write_grid(level, "", "xllcenter 500000\nyllcenter 400000");
  for (const char* keys :
       {"UTM\nZone 10\nDatum NAD83\nSpheroid GRS80\nUnits METERS\nParameters",
        "UTM\nZone 33\nDatum WGS84\nUnits METERS\nYshift 10000000",
        "UTM\r\nZone 10\r\nDatum NAD83\r\nUnits FEET",
        "STATEPLANE\nFipszone 403\nDatum NAD83\nUnits FEET",
        "STATEPLANE\nFipszone 1601\nDatum NAD83\nUnits METERS",
        ("ALBERS\nDatum NAD83\nUnits METERS\nParameters\n29 30 0.0 /* 1st parallel\n45 30 0.0\n-96 "
         "15 0.0\n23 0 0.0\n1000.0 /* false easting\n0.0"),
        "TRANSVERSE\nDatum WGS84\nUnits 2.0\nParameters\n0.9999\n9 0 0\n40 0 0\n200000\n0"}) {
    write("land.prj", fmt::format("Projection {}\n", keys));
    bounds("land.asc", "height_unit = 1m");
    const nlohmann::json ours = geography();
    const auto degrees = [](const std::string& command) {
      Vec2 place;
      std::istringstream(shell(command + " -t_srs EPSG:4326")) >> place.x() >> place.y();
      return place;
    };
    EXPECT_LT((degrees("echo 0.5 39.5 | gdaltransform land.asc") -
               degrees(fmt::format("echo {} {} | gdaltransform -s_srs '{}'", ours["zero"][0].dump(),
                                   ours["zero"][1].dump(), ours["crs"].get<std::string>())))
                  .norm(),
              1e-7)
        << keys;
  }
  write("land.prj", "Projection UTM\nZone 10\nDatum NAD83\nUnits METERS\nZunits FEET\n");
  expect_heights("land.asc", 304.8006, 304.8006);
  EXPECT_EQ(geography()["crs"], "EPSG:26910");
}

TEST_F(Surveys, EveryDialectOfWktGivesTheHeightUnit) {
  write_grid(level);
  for (const char* dialect : {"wkt1", "wkt_esri", "wkt2"}) {
    shell(fmt::format("gdalsrsinfo -o {} EPSG:26910+6360 > land.prj", dialect));
    expect_heights("land.asc", 304.8006, 304.8006);
  }
  write("land.prj", "PROJCS[");
  EXPECT_THAT(refusal(rule("land.asc")), HasSubstr("land.asc needs a `crs`"));
  expect_heights("land.asc", 1000, 1000, R"(crs = "EPSG:26910")");
}

TEST_F(Surveys, AWorldFilePlacesATiffUnlessItTurnsIt) {
  write_grid([](int column, int) { return 100 + column; });
  translate("-co PROFILE=BASELINE --config GDAL_PAM_ENABLED NO");
  write("land.tfw", "-2\n0\n0\n-3\n1000\n2000\n");
  const Faces faces = build_folder(rule("land.tif")).faces({"terrain"});
  EXPECT_EQ(bounds_of(faces).max(), Vec3(78, 117, 139));
  EXPECT_NEAR(Surface(faces).top({2, 50}), 138, 1e-3);
  EXPECT_EQ(geography()["zero"], nlohmann::json({922, 1883}));
  write("land.tfw", "2\n0.1\n0.1\n-2\n1000\n2000\n");
  EXPECT_THAT(refusal(rule("land.tif")), HasSubstr("is turned against north"));
}

TEST_F(Surveys, ASystemThatPointsWestAndSouthIsCroppedOnTheMap) {
  // In Krovak, columns run south and rows run west.
  write_grid([](int column, int row) { return 100 + column + 3 * row; }, "",
             "xllcenter 1050000\nyllcenter 740000");
  const Faces faces =
      build(rule("land.asc", R"(crs = "EPSG:5513", area = [[0m, 100m], [50m, 300m]])"))
          .faces({"terrain"});
  EXPECT_EQ(xy(bounds_of(faces).min()), Vec2(0, 100));
  EXPECT_EQ(xy(bounds_of(faces).max()), Vec2(50, 300));
  EXPECT_NEAR(Surface(faces).top({20, 150}), 100 + (39 - 15) + 3 * (39 - 2), 1e-3);
}

TEST_F(Surveys, TilesJoinAcrossTheAntimeridian) {
  const std::string header = "ncols 2\nnrows 2\nyllcenter 0\ncellsize 0.001\nxllcenter ";
  write("west.asc", header + "179.999\n1 2 1 2");
  write("east.asc", header + "-180\n2 3 2 3");
  write("west.prj", "Projection GEOGRAPHIC\nUnits DD");
  write("east.prj", "Projection GEOGRAPHIC\nUnits DD");
  const Scene scene = build(R"(terrain T { tiles = ["west.asc", "east.asc"] })");
  EXPECT_NEAR(bounds_of(scene.faces({"terrain"})).max().x(), 222.64, 0.01);
}

TEST_F(Surveys, ABandFileIsReadAsItsHeaderSays) {
  write("land.bil", std::string("..\xff\xfe\x01\x00\xfc\x19\x00\x07", 10));
  EXPECT_THAT(refusal(rule("land.bil")), HasSubstr("needs its header, land.hdr"));
  const std::string header =
      "BYTEORDER M\r\nnrows 2\r\nNCOLS\t2\r\nNBITS 16\r\nSKIPBYTES 2\r\nNODATA -999\r\n"
      "ULXMAP 1000\r\nULYMAP 2030\r\nXDIM 20\r\nYDIM 30\r\n";
  write("land.HDR", header);
  expect_heights("land.bil", -2, 256);
  EXPECT_EQ(geography()["zero"], nlohmann::json({1000, 2000}));
  write("land.HDR", header + "NBANDS 3");
  EXPECT_THAT(refusal(rule("land.bil")), HasSubstr("has 3 bands"));
  write("land.HDR", header + "NBITS 32");
  EXPECT_THAT(refusal(rule("land.bil")), HasSubstr("land.bil is cut short"));
  write("land.HDR", header + "XDIM wide");
  EXPECT_THAT(refusal(rule("land.bil")), HasSubstr("land.HDR:11:6"));

  const std::array<float, 4> heights = {1.5, 2, -999, 4.25};
  write("grid.flt", {std::bit_cast<std::array<char, 16>>(heights).data(), 16});
  write("grid.hdr",
        "ncols 2\nnrows 2\nxllcorner 1000\nyllcorner 2000\ncellsize 10\nNODATA_value "
        "-999\nbyteorder LSBFIRST\n");
  expect_heights("grid.flt", 1.5, 4.25);
  EXPECT_EQ(geography()["zero"], nlohmann::json({1005, 2005}));
}

TEST_F(Surveys, SidecarsAreInputs) {
  write_grid(level);
  shell("gdal_translate -q -of EHdr -a_srs EPSG:32611 -a_scale 0.5 land.asc lidar.bil");
  build(rule("lidar.bil"), {"--depfile", "out.d"});
  for (const char* name : {"lidar.bil", "lidar.hdr", "lidar.prj", "lidar.bil.aux.xml"})
    EXPECT_THAT(read_file("out.d"), HasSubstr(name));
}

TEST_F(Surveys, NoTriangleOfACliffIsLitFromBehind) {
  const Scene scene = build(R"(world W {
    terrain = terrain {
      size = [300m, 120m], cell = 3m
      height = 1m * noise(scale: 70m) - (if ground.east > 100m and ground.east < 190m then 45m else 0m) + (if abs(ground.east - 240m) < 2m then 30m else 0m)
    }
    roads = [route { points = [[20m, 40m], [280m, 70m]] }]
  })");
  int corners = 0;
  for (const Object& land : scene.with_role("terrain")) {
    for (const auto& [a, b, c] : land.triangles) {
      const Vec3 front =
          normal_of({land.vertices[a], land.vertices[b], land.vertices[c]}).normalized();
      for (const std::size_t corner : {a, b, c}) {
        ASSERT_GT(front.dot(land.normals[corner]), -1e-4) << land.vertices[corner].transpose();
        ++corners;
      }
    }
  }
  EXPECT_GT(corners, 1000);
}

}  // namespace
}  // namespace wayside::test
