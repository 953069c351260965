#include <nlohmann/json.hpp>
#include <sstream>

#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

int hill(int column, int row) { return 500 + 7 * column + 3 * row + column * row % 5; }

/// An ESRI grid, whose rows count from the south.
std::string grid(std::string_view place, int columns, int rows,
                 const std::function<double(int, int)>& height = hill) {
  std::string text = fmt::format("ncols {}\nnrows {}\n{}\n", columns, rows, place);
  for (int row = rows - 1; row >= 0; --row) {
    for (int column = 0; column < columns; ++column)
      text += fmt::format("{} ", height(column, row));
    text += '\n';
  }
  return text;
}

constexpr std::string_view utm = "xllcorner 376000\nyllcorner 3790000\ncellsize 30";

std::string srtm(const std::function<int(int, int)>& height) {
  std::string bytes;
  for (int row = 1200; row >= 0; --row) {
    for (int column = 0; column <= 1200; ++column) {
      const auto value = static_cast<std::uint16_t>(height(column, row));
      bytes += {static_cast<char>(value >> 8U), static_cast<char>(value & 255U)};
    }
  }
  return bytes;
}

class TerrainFiles : public Sandbox {
 protected:
  static std::string rule(std::string_view file, std::string_view more = "") {
    return fmt::format("terrain T {{ source = \"{}\", tolerance = 0m, {} }}", file, more);
  }
  Faces land(std::string_view file, std::string_view more = "") {
    return build_folder(rule(file, more)).faces({"terrain"});
  }
  static nlohmann::json manifest() { return nlohmann::json::parse(read_file("out/manifest.json")); }
  static void translate(std::string_view arguments) {
    shell(fmt::format("gdal_translate -q {}", arguments));
  }
};

TEST_F(TerrainFiles, EveryKindOfGeoTiffHasTheSamplesThatGdalFinds) {
  write("land.asc", grid(utm, 37, 21));
  for (const char* form :
       {"-ot Int16", "-ot UInt16 -co ENDIANNESS=BIG", "-ot Float64 -co BIGTIFF=YES",
        "-ot Float32 -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16",
        "-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3",
        "-ot Float32 -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3",
        "-ot Int32 -co COMPRESS=LZW -co BLOCKYSIZE=4 -mo AREA_OR_POINT=Point", "-of COG",
        "-a_ullr 376000 3790000 376740 3790630"}) {
    translate(fmt::format("-a_srs EPSG:32611 {} land.asc land.tif", form));
    std::filesystem::rename("land.tif", "LAND.TIF");
    const std::vector<Vec3> vertices = build_folder(rule("LAND.TIF")).objects.at(0).vertices;
    const nlohmann::json zero = manifest()["geography"]["zero"];
    std::istringstream gdal(shell("gdal_translate -q -of XYZ LAND.TIF /vsistdout/"));
    std::vector<Vec3> expected;
    for (Vec3 at; gdal >> at.x() >> at.y() >> at.z();)
      expected.emplace_back(at - Vec3(zero[0], zero[1], 0));
    EXPECT_EQ(expected.size(), 37 * 21);
    EXPECT_THAT(vertices, testing::UnorderedElementsAreArray(expected)) << form;
  }
}

TEST_F(TerrainFiles, AGeoTiffsScaleAndUnitsBecomeMetres) {
  write("land.asc", grid(utm, 3, 3, [](int, int) { return 1000; }));
  translate("-a_scale 0.1 -a_offset 20 land.asc scaled.tif");
  EXPECT_NEAR(land("scaled.tif")[0][0].z(), 120, 1e-3);
  translate("-a_srs EPSG:2229 -a_ullr 6400000 1900300 6400300 1900000 land.asc feet.tif");
  EXPECT_THAT(refusal(rule("feet.tif")), HasSubstr("set `height_unit = 1ft`"));
  EXPECT_LT(
      (bounds_of(land("feet.tif", "height_unit = 1ft")).max() - Vec3(60.96, 60.96, 304.8)).norm(),
      2e-3);
  // At 60 degrees north, Web Mercator's metres are half as long as true ones.
  translate("-a_srs EPSG:3857 -a_ullr 0 8399900 300 8399600 land.asc web.tif");
  EXPECT_NEAR(bounds_of(land("web.tif")).max().x(), 100.25, 0.05);
}

TEST_F(TerrainFiles, AGridIsReadHoweverItWasTyped) {
  write("clean.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\n1.5 2\n3 4\n");
  write("höhe.ASC",
        "\xef\xbb\xbf"
        "CELLSIZE\t2,5\r\nYllCenter 1,25\r\nNROWS 2\r\nxllcenter 1,25\r\nNCOLS 2\r\n1,5\t+2 "
        "3\r\n4e0");
  EXPECT_THAT(build(rule("clean.asc")).objects.at(0).vertices,
              testing::UnorderedElementsAre(Vec3(0, 2.5, 1.5), Vec3(2.5, 2.5, 2), Vec3(0, 0, 3),
                                            Vec3(2.5, 0, 4)));
  EXPECT_TRUE(land("höhe.ASC") == land("clean.asc"));
}

TEST_F(TerrainFiles, VoidsAreFilledFromAroundThem) {
  const auto slope = [](int column, int row) { return 100.0 + 2 * column + row; };
  for (const auto& [header, value] :
       {std::pair("\nNODATA_value 32767", 32767.0), {"", -9999.0}, {"", NAN}}) {
    write("land.asc",
          grid(fmt::format("{}{}", utm, header), 60, 60, [&, nodata = value](int column, int row) {
            return std::hypot(column - 30, row - 28) < 17 ? nodata : slope(column, row);
          }));
    translate("-oo DATATYPE=Float32 land.asc land.tif");
    for (const char* file : {"land.asc", "land.tif"}) {
      for (const Face& face : land(file)) {
        ASSERT_NEAR(face[0].z(), 100 + (2 * face[0].x() + face[0].y()) / 30, 0.5) << file << value;
      }
    }
  }
  write("land.asc", grid(utm, 3, 3, [](int, int) { return -9999; }));
  EXPECT_THAT(refusal(rule("land.asc")), HasSubstr("nothing but voids"));
}

TEST_F(TerrainFiles, SrtmTilesJoinAndTheirDegreesBecomeMetres) {
  write("S34W071.hgt",
        srtm([](int column, int row) { return column == 1199 ? -32768 : column + row - 100; }));
  write("s34w070.SRTMGL3.HGT", srtm([](int column, int row) { return 1100 + column + row; }));
  const Surface surface(
      build_folder(
          R"(terrain T { tiles = ["s34w070.SRTMGL3.HGT", "S34W071.hgt"], area = [[92km, 0m], [94km, 1km]] })")
          .faces({"terrain"}));
  // A degree at 33.5 south, on the WGS 84 ellipsoid.
  const Vec2 cell = Vec2(92'922.5, 110'913.4) / 1200;
  EXPECT_NEAR(manifest()["geography"]["unit"][0], cell.x() * 1200, 1);
  EXPECT_NEAR(manifest()["geography"]["unit"][1], cell.y() * 1200, 1);
  EXPECT_EQ(manifest()["geography"]["zero"], nlohmann::json({-71, -34}));
  for (const double east : {92'100, 92'850, 92'922, 93'900})
    EXPECT_NEAR(surface.top({east, 500}), east / cell.x() + 500 / cell.y() - 100, 0.2) << east;
}

TEST_F(TerrainFiles, UnrealsFormatsStartInTheNorthAndAreWrittenBackAsTheyCame) {
  write("land.asc",
        grid(utm, 5, 5, [](int column, int row) { return 32768 + 128 * (column + 10 * row); }));
  translate("-ot UInt16 -of ENVI land.asc land.r16");
  translate("-ot UInt16 land.asc land.png");
  const Faces expected = land("land.r16");
  EXPECT_EQ(bounds_of(expected).max(), Vec3(4, 4, 44));
  EXPECT_NEAR(Surface(expected).top({1, 3}), 31, 1e-6);
  EXPECT_TRUE(read_file("out/heightmap.r16") == read_file("land.r16"));

  const std::string_view scale = "size = [4m, 4m], range = -256m .. 256m";
  EXPECT_TRUE(land("land.png", scale) == expected);
  translate("-of ENVI out/heightmap.png back.r16");
  EXPECT_TRUE(read_file("back.r16") == read_file("land.r16"));
  EXPECT_NEAR(Surface(land("land.r16", "flipped = true")).top({1, 3}), 11, 1e-6);

  translate("-ot Byte -scale 32768 65408 0 255 -b 1 -b 1 -b 1 land.asc grey.png");
  EXPECT_TRUE(land("grey.png", "size = [4m, 4m], range = 0m .. 256m") == expected);
  translate("-ot Byte -b 1 -b 1 -b mask -scale 0 65535 0 255 land.asc colour.png");
  EXPECT_THAT(refusal(rule("colour.png", scale)), HasSubstr("colour.png is in colour"));
}

TEST_F(TerrainFiles, AnEnginesTilesShareTheirEdges) {
  const std::string form = "bits = 8, size = [40m, 20m], range = 0m .. 256m, tolerance = 0m";
  write("west.raw", "abcfghklm");
  write("east.raw", "cdehijmno");
  write("all.raw", "abcdefghijklmno");
  const std::string tiles =
      fmt::format(R"(terrain T {{ tiles = ["west.raw", "east.raw"], {})", form);
  EXPECT_THAT(refusal(tiles + "}"), HasSubstr("`tile_columns`"));
  EXPECT_TRUE(
      build(tiles + ", tile_columns = 2 }").faces({"terrain"}) ==
      build(fmt::format(R"(terrain T {{ source = "all.raw", samples = [5, 3], {} }})", form))
          .faces({"terrain"}));
}

TEST_F(TerrainFiles, CellResamplesAndACropMovesNothing) {
  write("land.asc", grid(utm, 41, 41, [](int column, int row) { return 3 * column + 6 * row; }));
  for (const auto& [cell, samples] : {std::pair(10, 121), {120, 11}}) {
    const Surface surface(land("land.asc", fmt::format("cell = {}m, origin = [100m, 0m]", cell)));
    EXPECT_EQ(manifest()["heightmap"]["samples"][0], samples);
    for (const double at : {1, 615, 1199}) EXPECT_NEAR(surface.top({100 + at, at}), 0.3 * at, 0.01);
  }
  write("roads.json", R"({"roads": [{"points": [[400, 500], [700, 520]]}]})");
  const auto bounds =
      bounds_of(build(rule("land.asc", R"(crop = "roads", margin = 50m)") +
                      R"(world W { terrain = T, roads = [network { source = "roads.json" }] })")
                    .faces({"terrain"}));
  EXPECT_EQ(bounds.min(), Vec3(330, 450, 123));
  EXPECT_EQ(bounds.max(), Vec3(750, 570, 189));
}

TEST_F(TerrainFiles, CoarseLandIsFineOnlyNearRoadsAndHasNoTears) {
  write("land.asc", grid("xllcorner 0\nyllcorner 0\ncellsize 90", 44, 27, [](int column, int row) {
          return std::round(40 * std::sin(column / 3.0) * std::cos(row / 2.5));
        }));
  const Scene scene = build(R"(world W {
    terrain = terrain { source = "land.asc" }
    roads = [route { points = [[100m, 330m], [1100m, 400m], [1500m, 1450m]] }]
  })");
  EXPECT_EQ(faults_in(scene), "");
  const Faces faces = scene.faces({"terrain"});
  EXPECT_NEAR(area_of(faces), 43 * 26 * 8100, 1);
  for (const auto& [from, to] : open_edges_of(faces)) {
    const Vec2 middle = xy(from + to) / 2;
    ASSERT_TRUE(middle.minCoeff() == 0 || middle.x() == 43 * 90 || middle.y() == 26 * 90) << middle;
  }
  EXPECT_LE(
      std::ranges::count_if(faces, [](const Face& face) { return centre_of(face).x() > 24 * 90; }),
      2 * 19 * 26);
}

TEST_F(TerrainFiles, AFileThatIsCutShortIsNamed) {
  write("land.asc", grid(utm, 40, 40));
  translate("land.asc land.tif");
  translate("-co COMPRESS=LZW -co TILED=YES land.asc packed.tif");
  translate("-ot UInt16 land.asc land.png");
  translate("-ot UInt16 -of ENVI land.asc land.r16");
  write("N00E000.hgt", srtm(hill));
  for (const char* file :
       {"land.asc", "land.tif", "packed.tif", "land.png", "land.r16", "N00E000.hgt"}) {
    const std::string whole = read_file(file);
    for (const std::size_t size : {whole.size() - 9, whole.size() / 2, std::size_t{21}}) {
      write(file, whole.substr(0, size));
      EXPECT_THAT(
          refusal(rule(file, std::string_view(file) == "land.png" ? "range = 0m .. 1m" : "")),
          testing::AllOf(HasSubstr(file), HasSubstr("cut short")))
          << size;
    }
  }
}

TEST_F(TerrainFiles, AnAbsurdHeaderIsRefused) {
  write("land.asc", fmt::format("ncols 2000000000\nnrows 2000000000\n{}\n1 2 3", utm));
  EXPECT_THAT(refusal(rule("land.asc")),
              HasSubstr("land.asc claims 2000000000 x 2000000000 samples"));
  write("land.asc", fmt::format("ncols 16000\nnrows 16000\n{}\n1 2 3", utm));
  EXPECT_THAT(refusal(rule("land.asc")), HasSubstr("promises 16000 x 16000 values"));

  write("land.asc", grid(utm, 40, 40));
  translate("-ot UInt16 land.asc land.png");
  write("land.png", read_file("land.png").replace(16, 8, std::string("\0\0\x3e\0\0\0\x3e\0", 8)));
  EXPECT_THAT(refusal(rule("land.png", "range = 0m .. 1m")), HasSubstr("claims more pixels"));
  translate("land.asc land.tif");
  for (const auto& [side, cause] :
       {std::pair("\xff\xff", "claims 65535 x 65535"), {"\x80\x3e", "cut short"}}) {
    write("land.tif", read_file("land.tif").replace(18, 2, side).replace(30, 2, side));
    EXPECT_THAT(refusal(rule("land.tif")), testing::AllOf(HasSubstr("land.tif"), HasSubstr(cause)));
  }
}

TEST_F(TerrainFiles, WhatIsAmbiguousIsNamed) {
  write("land.asc", grid("xllcorner 7\nyllcorner 43\ncellsize 0.05", 3, 3));
  EXPECT_THAT(refusal(rule("land.asc")), HasSubstr("may be degrees or metres"));
  write("land.asc", grid(utm, 3, 3));
  EXPECT_THAT(refusal(rule("land.asc", "crs = \"EPSG:4326\"")), HasSubstr("no place on the Earth"));
  EXPECT_THAT(refusal(rule("land.asc", "crs = \"EPSG:1\"")), HasSubstr("PROJ does not know"));
  EXPECT_THAT(refusal(rule("land.asc", "range = 0m .. 1m")), HasSubstr("takes no `range`"));
  write("land.hgt", srtm(hill));
  EXPECT_THAT(refusal(rule("land.hgt")), HasSubstr("needs its place in its name"));
}

}  // namespace
}  // namespace wayside::test
