// Surveys that GDAL writes in many ways must give the land that GDAL reads from them.

#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "dice.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

constexpr int columns = 21;
constexpr int rows = 18;

std::string pick(Dice& dice, const Words& choices) {
  return choices.at(static_cast<std::size_t>(dice.whole(0, static_cast<int>(choices.size()) - 1)));
}

struct System {
  std::string name;
  Vec2 corner;
  double cell = 10;
};

System random_system(Dice& dice) {
  const std::string lambert = "+proj=lcc +lat_0=36 +lon_0=-120 +lat_1=38 +lat_2=37 +datum=NAD83";
  const std::vector<System> systems = {{"", {500'000, 4'200'000}},
                                       {"EPSG:32611", {376'000, 3'790'000}},
                                       {"EPSG:2229", {6'400'000, 1'900'000}},
                                       {"EPSG:2222", {700'000, 900'000}},
                                       {"EPSG:2314", {280'000, 200'000}},
                                       {"EPSG:31467", {3'500'000, 5'500'000}},
                                       {"EPSG:2053", {10'000, 2'900'000}},
                                       {"EPSG:5513", {1'050'000, 740'000}},
                                       {"EPSG:26910+6360", {500'000, 4'200'000}},
                                       {"EPSG:26910+8228", {500'000, 4'200'000}},
                                       {"EPSG:2229+5703", {6'400'000, 1'900'000}},
                                       {"EPSG:2229+6360", {6'400'000, 1'900'000}},
                                       {"EPSG:25832+5783", {500'000, 5'300'000}},
                                       {"EPSG:4269+6360", {-120, 40}, 1.0 / 4096},
                                       {"EPSG:4979", {8, 47}, 1.0 / 4096},
                                       {"EPSG:4326", {179.998, -17}, 1.0 / 4096},
                                       {lambert + " +units=us-ft", {1000, 200'000}},
                                       {lambert + " +to_meter=2.5", {1000, 20'000}},
                                       {lambert + " +units=m +vunits=ft", {1000, 200'000}},
                                       {R"(LOCAL_CS["site",UNIT["foot",0.3048]])", {1000, 2000}}};
  return systems.at(static_cast<std::size_t>(dice.whole(0, static_cast<int>(systems.size()) - 1)));
}

/// What GDAL makes of a file.
struct Reading {
  explicit Reading(const std::string& file) {
    const auto info =
        nlohmann::json::parse(shell(fmt::format("gdalinfo -json {} 2>/dev/null", file)));
    const nlohmann::json& band = info["bands"][0];
    read_system(info.value("/coordinateSystem/wkt"_json_pointer, ""));
    const std::map<std::string, double> units = {
        {"m", 1},       {"metre", 1},     {"cm", 0.01},
        {"ft", 0.3048}, {"foot", 0.3048}, {"US survey foot", 1200.0 / 3937}};
    if (units.contains(band.value("unit", ""))) height_unit = units.at(band["unit"]);

    std::istringstream values(shell(fmt::format(
        "gdal_translate -q -of XYZ -b 1 -ot Float64 {} /vsistdout/ 2>/dev/null", file)));
    std::istringstream mask(shell(fmt::format(
        "gdal_translate -q -of XYZ -b mask -a_nodata none {} /vsistdout/ 2>/dev/null", file)));
    std::string value;
    for (Vec3 at, valid;
         values >> at.x() >> at.y() >> value && mask >> valid.x() >> valid.y() >> valid.z();) {
      // GDAL rounds the lowest float in a `.hdr`, and then no longer knows it for its own nodata.
      const bool is_void = valid.z() == 0 || std::stod(value) < -3e38;
      at.z() =
          is_void ? NAN : std::stod(value) * band.value("scale", 1.0) + band.value("offset", 0.0);
      samples.push_back(at);
    }
  }

  void read_system(const std::string& wkt) {
    std::smatch found;
    const auto unit_after = [&](std::string_view mark) -> std::optional<double> {
      const std::string rest = wkt.substr(std::min(wkt.find(mark), wkt.size()));
      if (!std::regex_search(rest, found, std::regex(R"(LENGTHUNIT\["[^"]*",([\d.]+))"))) return {};
      return std::stod(found[1]);
    };
    unit = unit_after("CS[Cartesian").value_or(1);
    height_unit = unit_after(",up");
    is_geographic = wkt.find("CS[ellipsoidal") != std::string::npos;
    const std::size_t west = wkt.find(",west,");
    if (west != std::string::npos) unit = -unit;
    is_swapped = west != std::string::npos && wkt.find(",south,") < west;
  }

  std::vector<Vec3> samples;  ///< In the file's units; NaN for a void.
  double unit = 1;            ///< Negative if the axes point west and south.
  std::optional<double> height_unit;
  bool is_geographic = false;
  bool is_swapped = false;
};

class RandomSurveys : public Sandbox {
 protected:
  /// Rough land with some voids, as `source.vrt`.
  static void write_source(Dice& dice, const std::string& type) {
    const std::string nodata = type == "UInt16" ? pick(dice, {"0", "7", "65535"})
                               : type.starts_with("Float")
                                   ? pick(dice, {"nan", "-999.9", "-3.4028234663852886e+38", "0"})
                                   : pick(dice, {"-999", "-32768", "32767"});
    const bool is_fine = type == "Int32" && dice.chance(0.5);
    std::string grid =
        fmt::format("ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 1\n", columns, rows);
    for (int i = 0; i < columns * rows; ++i) {
      const int value = dice.whole(900, 1100) * (is_fine ? 1000 : 1);
      grid += i > 0 && dice.chance(0.05) ? nodata + ' ' : fmt::format("{}.0 ", value);
    }
    write("source.asc", grid);

    std::string band = fmt::format("<NoDataValue>{}</NoDataValue>", nodata);
    if (is_fine || dice.chance(0.4)) {
      band += fmt::format("<Scale>{}</Scale><Offset>{}</Offset>",
                          is_fine ? "0.001" : pick(dice, {"0.1", "1", "2"}),
                          pick(dice, {"0", "200", "-50.5"}));
    }
    if (dice.chance(0.3))
      band +=
          fmt::format("<UnitType>{}</UnitType>", pick(dice, {"m", "ft", "cm", "US survey foot"}));
    const System system = random_system(dice);
    write("source.vrt",
          fmt::format(R"(<VRTDataset rasterXSize="{}" rasterYSize="{}">
  <SRS>{}</SRS><GeoTransform>{}, {}, 0, {}, 0, {}</GeoTransform>
  <VRTRasterBand dataType="{}" band="1">{}<SimpleSource>
    <SourceFilename>source.asc</SourceFilename><SourceBand>1</SourceBand>
  </SimpleSource></VRTRasterBand></VRTDataset>)",
                      columns, rows, system.name, system.corner.x(), system.cell, system.corner.y(),
                      system.cell * std::stod(pick(dice, {"-1", "-1", "-2", "1"})), type, band));
  }

  /// The options and the name for `gdal_translate`.
  static std::pair<std::string, std::string> random_form(Dice& dice, const std::string& type) {
    if (dice.chance(0.15)) return {"-of AAIGrid", "land.asc"};
    if (dice.chance(0.15)) return {"-of ENVI", "land.bil"};
    if (dice.chance(0.2) && type != "Float64") return {"-of EHdr", "land.bil"};
    Words masks = {"", "", "-mask mask,1 -a_nodata none --config GDAL_TIFF_INTERNAL_MASK YES",
                   "-mask mask,1 -a_nodata none --config GDAL_TIFF_INTERNAL_MASK NO"};
    if (type == "UInt16") {
      masks.insert(masks.end(), {"-b 1 -b mask -a_nodata none -co ALPHA=YES",
                                 "-b 1 -b mask -a_nodata none -co ALPHA=YES -co INTERLEAVE=BAND"});
    }
    std::string options = pick(dice, masks) + ' ';
    options += pick(dice, {"", "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16",
                           "-co COMPRESS=DEFLATE", "-co ENDIANNESS=BIG -co BLOCKYSIZE=5"}) +
               ' ';
    options += pick(
        dice, {"", "", "-mo AREA_OR_POINT=Point", "-co PROFILE=GeoTIFF", "-co PROFILE=BASELINE",
               "-co PROFILE=BASELINE -co TFW=YES", "-co GEOTIFF_KEYS_FLAVOR=ESRI_PE"});
    return {options, "land.tif"};
  }

  void expect_land(const std::string& file, const Reading& gdal) {
    std::string rule = fmt::format(R"(terrain T {{ source = "{}", tolerance = 0m)", file);
    if (!gdal.height_unit && std::abs(gdal.unit) != 1) {
      EXPECT_THAT(refusal(rule + " }"), HasSubstr("set `height_unit = 1ft`"));
      rule += ", height_unit = 1m";
    }
    const std::vector<Vec3> vertices = build_folder(rule + " }").objects.at(0).vertices;
    Vec2 unit = Vec2::Constant(gdal.unit);
    if (gdal.is_geographic) {
      const auto stated =
          nlohmann::json::parse(read_file("out/manifest.json"))["geography"]["unit"];
      unit = Vec2(stated[0], stated[1]);
      EXPECT_NEAR(unit.y(), 111'000, 500);
    }
    std::vector<Vec3> expected;
    Eigen::AlignedBox3d bounds;
    for (const Vec3& sample : gdal.samples) {
      const Vec2 metres = xy(sample).cwiseProduct(unit);
      expected.push_back(raised(gdal.is_swapped ? Vec2(metres.reverse()) : metres,
                                sample.z() * gdal.height_unit.value_or(1)));
      if (!std::isnan(sample.z())) bounds.extend(expected.back());
    }
    ASSERT_EQ(expected.size(), columns * rows);
    for (const Vec3& sample : expected) {
      const auto vertex = std::ranges::find_if(vertices, [&](const Vec3& at) {
        return (xy(at) - xy(sample - bounds.min())).norm() < 0.01;
      });
      ASSERT_NE(vertex, vertices.end()) << "no vertex for " << sample.transpose();
      if (std::isnan(sample.z())) {
        ASSERT_NEAR(vertex->z(), bounds.center().z(), bounds.sizes().z() / 2 + 0.002) << "a void";
      } else {
        ASSERT_NEAR(vertex->z(), sample.z(), 0.002);
      }
    }
  }
};

TEST_F(RandomSurveys, HaveThePlacesHeightsAndVoidsThatGdalReads) {
  const Seeds seeds(40);
  for (int seed = seeds.first; seed < seeds.end; ++seed) {
    Dice dice(seed);
    const std::string type = pick(dice, {"Int16", "UInt16", "Int32", "Float32", "Float64"});
    write_source(dice, type);
    const auto [options, file] = random_form(dice, type);
    SCOPED_TRACE(fmt::format("seed {}: {} of\n{}", seed, options, read_file("source.vrt")));
    shell(fmt::format(
        "rm -f land.* && gdal_translate -q --config AAIGRID_DATATYPE Float64 {} source.vrt {}",
        options, file));
    EXPECT_NO_THROW(expect_land(file, Reading(file)));
  }
}

}  // namespace
}  // namespace wayside::test
