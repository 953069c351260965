// Maps as other tools write them. Each test reads what was understood from the built `roads.json`.

#include <nlohmann/json.hpp>

#include "sandbox.hpp"

namespace wayside::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::Not;

/// Nodes 1 to 3 run east along the equator, 111 m apart, and node 4 is north of node 2.
constexpr std::string_view nodes =
    R"(<node id="1" lat="0" lon="0"/><node id="2" lat="0" lon="0.001"/>
       <node id="3" lat="0" lon="0.002"/><node id="4" lat="0.001" lon="0.001"/>)";
constexpr std::string_view street =
    R"(<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><tag k="highway" v="primary"/></way>)";

std::string osm(const auto&... elements) {
  return (std::string("<osm version=\"0.6\">\n") + ... + std::string(elements)) + "</osm>\n";
}

std::string feature(std::string_view properties, std::string_view points = "[[0, 0], [0.001, 0]]",
                    std::string_view type = "LineString") {
  return fmt::format(
      R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "{}", "coordinates": {}}}}})",
      properties, type, points);
}

std::string collection(const Words& features, std::string_view crs = "EPSG:4326") {
  return fmt::format(
      R"({{"type": "FeatureCollection", "crs": {{"type": "name", "properties": {{"name": "{}"}}}}, "features": [{}]}})",
      crs, fmt::join(features, ",\n"));
}

class MapFiles : public Sandbox {
 protected:
  static std::string world(std::string_view file, std::string_view more = "") {
    return fmt::format("world W {{ roads = [network {{ source = \"{}\", {} }}] }}\n", file, more);
  }

  Json roads_of(std::string_view file, std::string_view more = "") {
    build_folder(world(file, more));
    return Json::parse(read_file("out/roads.json"))["roads"];
  }

  Json roads_in(const std::string& text, std::string_view more = "") {
    write(name_for(text), text);
    return roads_of(name_for(text), more);
  }

  Json road_with(std::string_view properties) { return roads_in(feature(properties)).at(0); }

  static std::string refusal_of(const std::string& text) {
    write(name_for(text), text);
    return refusal(world(name_for(text)));
  }

  static Json without_ids(Json roads) {
    for (Json& road : roads) road.erase("id");
    return roads;
  }

 private:
  static std::string name_for(const std::string& text) {
    return text.starts_with('<') ? "map.osm" : "map.json";
  }
};

TEST_F(MapFiles, WhatOgr2ogrAndOsmiumExportIsTheMapItself) {
  // GDAL takes a node at (0, 0) for a missing one.
  const Json expected = without_ids(roads_in(osm(nodes, R"(
    <way id="1"><nd ref="3"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="bridge" v="yes"/>
      <tag k="ref" v="a \ &quot;b&quot;,"/><tag k="lanes" v="4"/><tag k="oneway" v="-1"/><tag k="width" v="40'6&quot;"/></way>
    <way id="2"><nd ref="2"/><nd ref="3"/><tag k="highway" v="primary"/><tag k="tunnel" v="yes"/></way>
    <way id="3"><nd ref="2"/><nd ref="4"/><tag k="waterway" v="river"/></way>
    <way id="4"><nd ref="3"/><nd ref="4"/><tag k="railway" v="rail"/></way>)")));
  ASSERT_EQ(expected.size(), 1);
  EXPECT_EQ(expected[0]["survey"],
            Json::parse(R"({"joins": "points", "bridge": true, "lanes": 4, "one_way": true})"));
  shell("ogr2ogr ogr.geojson map.osm lines && osmium export map.osm -o osmium.geojson");
  for (const char* file : {"ogr.geojson", "osmium.geojson"}) {
    EXPECT_EQ(without_ids(roads_of(file)), expected) << file;
    EXPECT_THAT(warnings_,
                AllOf(HasSubstr("1 tunnel is"), HasSubstr("in all, 2 lines are no roads")));
  }
}

TEST_F(MapFiles, ARingThatOsmiumAlsoWritesAsAPolygonIsOneRoad) {
  write("map.osm", osm(nodes, R"(<way id="1"><nd ref="1"/><nd ref="3"/><nd ref="4"/><nd ref="1"/>
                                 <tag k="highway" v="service"/></way>)"));
  shell("osmium export map.osm -o map.geojson");
  ASSERT_THAT(read_file("map.geojson"), HasSubstr("MultiPolygon"));
  EXPECT_EQ(roads_of("map.geojson").size(), 1);
  EXPECT_EQ(warnings_, "");
}

TEST_F(MapFiles, TagsMayBePackedAsJson) {
  for (const char* packed :
       {R"("tags": {"highway": "primary", "lanes": "3"})",
        R"("highway": "primary", "other_tags": "{\"lanes\": \"3\"}")",
        R"("highway": "primary", "ALL_TAGS": "\"highway\"=>\"primary\", \"lanes\"=>\"3\"")"}) {
    EXPECT_EQ(road_with(packed)["survey"]["lanes"], 3) << packed;
    EXPECT_EQ(warnings_, "");
  }
  EXPECT_EQ(
      road_with(
          R"("highway": "primary", "other_tags": "\"lanes\"=>\"3\",\"tunn")")["survey"]["lanes"],
      3);
  EXPECT_THAT(warnings_, HasSubstr("`other_tags` that are cut short"));
}

TEST_F(MapFiles, ValuesAreReadInAnySpelling) {
  const Json expected = road_with(R"("highway": "living_street", "oneway": "no", "lanes": "2")");
  for (
      const char* properties :
      {R"("HIGHWAY": "Living Street", "ONEWAY": "No", "BRIDGE": "False", "LANES": 2.0)",
       R"("highway": " LIVING_STREET ", "oneway": false, "tunnel": "N", "lanes": "2.0", "width": "nan")",
       R"("fclass": "living_street", "oneway": "B", "bridge": "F", "tunnel": "F", "layer": 0, "lanes": 2)",
       R"("highway": ["path", "living_street"], "oneway": 0, "lanes": ["2", null], "bridge": "None")",
       R"("highway": "['living_street', 'path']", "oneway": "False", "lanes": "['2', nan]")",
       R"x("highway": "(2:living_street,path)", "oneway": "0", "lanes": "2;2")x"}) {
    EXPECT_EQ(road_with(properties), expected) << properties;
    EXPECT_EQ(warnings_, "") << properties;
  }
  for (const auto& [width, metres] : {std::pair("24 Ft", 7.3152),
                                      {"24 FEET", 7.3152},
                                      {"7,5 M", 7.5},
                                      {"12 ft 6 in", 3.81},
                                      {"8 yd", 7.3152},
                                      {"6500mm", 6.5}})
    EXPECT_NEAR(road_with(fmt::format(R"("width": "{}")", width))["width"], metres, 1e-9) << width;
}

TEST_F(MapFiles, GeofabriksLettersSayWhichEndTrafficLeaves) {
  for (const auto& [letter, start] : {std::pair("F", 0.0), {"T", 111.319}}) {
    const Json road = road_with(fmt::format(
        R"("osm_id": "1", "fclass": "tertiary", "bridge": "T", "oneway": "{}")", letter));
    EXPECT_EQ(road["survey"],
              Json::parse(R"({"joins": "points", "bridge": true, "one_way": true})"));
    EXPECT_EQ(road["points"][0][0], start);
  }
  EXPECT_EQ(roads_in(feature(R"("fclass": "track_grade2")"), R"(classes = ["track"])")[0]["preset"],
            "Track");
  EXPECT_EQ(road_with(R"("fclass": "Local")")["survey"]["joins"], "anywhere") << "another survey's";
}

TEST_F(MapFiles, OsmnxsTwoDirectionsAreOneStreet) {
  const char* edge =
      R"("osmid": [7, 8], "highway": ["residential", "tertiary"], "lanes": ["2", "3"], "oneway": false)";
  const Json roads = roads_in(collection({feature(edge), feature(edge, "[[0.001, 0], [0, 0]]")}));
  ASSERT_EQ(roads.size(), 1);
  EXPECT_EQ(roads[0]["preset"], "Residential");
  EXPECT_EQ(roads[0]["survey"]["lanes"], 2);
  EXPECT_THAT(warnings_, HasSubstr("several values of `lanes`"));
}

TEST_F(MapFiles, WhatIsNotUnderstoodOrLeftOutIsCounted) {
  const Json roads = roads_in(collection(
      {feature(
           R"("highway": "primary", "lanes": "many", "width": "9 cubits", "oneway": "perhaps")"),
       feature(R"("highway": "primary", "lanes": 40, "layer": "top", "heights": "high")",
               "[[0, 0.001], [0.001, 0.001]]"),
       feature(R"("highway": "primry")"), feature(R"("highway": "road")"),
       feature(R"("highway": "footway")"), feature(R"("highway": "primary")", "[[0, 0]]"),
       feature(R"("highway": "primary")", "[[[0, 0], [0.001, 0], [0, 0.001], [0, 0]]]",
               "Polygon")}));
  ASSERT_EQ(roads.size(), 2);
  EXPECT_EQ(roads[0]["survey"], Json::parse(R"({"joins": "points", "bridge": false})"));
  EXPECT_FALSE(roads[0].contains("width"));
  for (const char* words :
       {"in all, 2 values of `lanes`", R"(`width` "9 cubits")", R"(`oneway` "perhaps")",
        R"(`layer` "top")", R"(`heights` "high")", "\"primry\"; in all, 2 roads of unknown classes",
        "fewer than 2 points", "is a Polygon"})
    EXPECT_THAT(warnings_, HasSubstr(words));
  EXPECT_THAT(refusal_of(feature(R"("highway": "primry")")),
              AllOf(HasSubstr("no roads to build"), HasSubstr("its `highway` is \"primry\"")));

  roads_in(osm(nodes, street, R"(
    <way id="2"><nd ref="2"/><nd ref="4"/><nd ref="9"/><tag k="highway" v="service"/></way>
    <way id="3"><nd ref="8"/><nd ref="9"/><tag k="highway" v="service"/></way>
    <way id="4"><nd ref="8"/><nd ref="9"/><tag k="highway" v="steps"/></way>)"));
  EXPECT_THAT(warnings_, HasSubstr("in all, 2 roads are cut short or left out"));
}

TEST_F(MapFiles, AKeyThatIsGivenTwiceIsNamed) {
  EXPECT_EQ(roads_in(R"({"roads": [{"points": [[0, 0], [50, 0]], "width": 4, "width": 5}],
                         "roads": [{"points": [[0, 40], [50, 40]]}]})")
                .size(),
            2);
  EXPECT_THAT(
      warnings_,
      HasSubstr(R"(map.json:1:60: warning: the key "width" is given twice; in all, 2 keys)"));
  road_with(R"("highway": "primary", "lanes": 2, "LANES": 3)");
  EXPECT_THAT(warnings_, HasSubstr("has the tag `lanes` twice"));
  EXPECT_EQ(
      roads_in(osm(nodes, R"(<way id="1"><nd ref="1"/><tag k="highway" v="primary"/><nd ref="2"/>
                                   <tag k="highway" v="service"/></way>)"))[0]["preset"],
      "Primary");
  EXPECT_THAT(warnings_, HasSubstr(R"(road "way 1" has the tag `highway` twice)"));
}

TEST_F(MapFiles, ADrawnRoadGetsItsLanesOrAWarning) {
  write("map.json",
        R"({"roads": [{"preset": "Tertiary", "lanes": 6, "points": [[0, 0], [50, 0]]}]})");
  for (int round = 0; round < 2; ++round) {
    EXPECT_NEAR(bounds_of(build_folder(world("map.json")).paving()).sizes().y(), 18, 0.01);
    EXPECT_EQ(warnings_, "");
    write("map.json", read_file("out/roads.json"));
  }
  roads_in(R"({"roads": [{"lanes": 6, "oneway": true, "WIDTH": 9, "points": [[0, 0], [50, 0]]}]})");
  EXPECT_THAT(warnings_, AllOf(HasSubstr(R"(has 6 "lanes", but its preset builds 2)"),
                               HasSubstr(R"(key "oneway")"), HasSubstr("did you mean `width`?")));
}

TEST_F(MapFiles, EveryFormOfOverpassAndJosmGivesTheSameRoad) {
  const Json expected = roads_in(osm(nodes, street));
  ASSERT_EQ(expected.size(), 1);
  for (
      const std::string& text : Words{
          osm("<note>ODbL</note><meta osm_base=\"\"/>", street, street,
              R"(<way id="1"><nd ref="1"/></way>)", nodes, R"(<node id="2"/>)"),
          osm(R"(<way id="1"><bounds minlat="0"/><center lat="0" lon="0.001"/><nd lat="0" lon="0"/><nd lat="0" lon="0.001"/>
                  <nd lat="0" lon="0.002"/><tag k="highway" v="primary"/></way>
                  <relation id="1"><member type="way" ref="1"><nd lat="1" lon="1"/></member><tag k="highway" v="service"/></relation>
                  <count id="0"><tag k="ways" v="1"/></count>)"),
          osm(nodes, street,
              R"(<way id='-2' action='delete' visible='true'><nd ref='2'/><nd ref='4'/><tag k='highway' v='primary'/></way>
                  <way id='3' visible='false'><nd ref='2'/><nd ref='4'/><tag k='highway' v='primary'/></way>)"),
          R"({"elements": [{"type": "way", "id": 1, "nodes": [1, 2, 3], "tags": {"highway": "primary"}},
               {"type": "node", "id": 3, "lat": 0, "lon": 0.002}, {"type": "node", "id": 1, "lat": 0, "lon": 0},
               {"type": "node", "id": 2, "lat": 0, "lon": 0.001}]})",
          R"({"elements": [{"type": "way", "id": 1, "tags": {"highway": "primary"},
               "geometry": [{"lat": 0, "lon": 0}, {"lat": 0, "lon": 0.001}, {"lat": 0, "lon": 0.002}]}]})"}) {
    EXPECT_EQ(roads_in(text), expected) << text;
    EXPECT_EQ(warnings_, "");
  }
}

TEST_F(MapFiles, PartOfAMapIsRefused) {
  for (const std::string& text :
       Words{osm(nodes, street, "<remark> runtime error: Query timed out </remark>"),
             osm(nodes, street, "<error>timed out</error>"),
             R"({"elements": [], "remark": "runtime error: Query timed out"})"})
    EXPECT_THAT(refusal_of(text), AllOf(HasSubstr("only part of a map"), HasSubstr("timed out")));
  EXPECT_THAT(
      refusal_of(R"({"type": "FeatureCollection", "exceededTransferLimit": true, "features": []})"),
      HasSubstr("only part of a map"));
  EXPECT_THAT(refusal_of("<html>Too many requests</html>"), HasSubstr("starts with <html>"));
  EXPECT_THAT(refusal_of(osm(R"(<node id="1" lat="north" lon="0"/>)")), HasSubstr("line 2: "));
  EXPECT_THAT(refusal_of("<!DOCTYPE osm [<!ENTITY a \"b\">]><osm/>"), HasSubstr("XML entity"));
}

TEST_F(MapFiles, AMarkForNoHeightIsNoHeight) {
  for (const char* mark : {"-9999", "-32768", "-3.4028235e38", "null"}) {
    const Json points = roads_in(
        feature("", fmt::format("[[0, 0, {0}], [0.001, 0, 20], [0.002, 0, {0}], [0.005, 0, 28]]",
                                mark)))[0]["points"];
    EXPECT_EQ(points[0][2], 20);
    EXPECT_NEAR(points[2][2], 22, 1e-9);
    EXPECT_THAT(warnings_, HasSubstr("has a height that is missing"));
  }
  EXPECT_EQ(roads_in(feature("", "[[0, 0, -9999], [0.001, 0, -9999]]"))[0]["heights"], "design");
}

TEST_F(MapFiles, HeightsBesideFeetNeedTheirUnit) {
  const Words line = {feature("", "[[6000000, 2100000, 30], [6001000, 2100000, 30]]")};
  const std::string in_feet = collection(line, "EPSG:2227");
  EXPECT_THAT(refusal_of(in_feet), HasSubstr("`height_unit = 1ft`"));
  EXPECT_NEAR(roads_in(in_feet, "height_unit = 1ft")[0]["points"][0][2], 9.144, 1e-9);
  EXPECT_EQ(roads_in(in_feet, R"(heights = "design")")[0]["heights"], "design");
  EXPECT_NEAR(roads_in(collection(line, "EPSG:2227+6360"))[0]["points"][0][2], 9.144018, 1e-6);
  EXPECT_NEAR(
      roads_in(collection(line, "EPSG:2227+6360"), R"(crs = "EPSG:2227")")[0]["points"][0][2],
      9.144018, 1e-6);
  EXPECT_EQ(roads_in(collection(line, "EPSG:2227+5703"))[0]["points"][0][2], 30);
}

TEST_F(MapFiles, AxesThatPointWestAndSouthAreTurnedBack) {
  const Json roads = roads_in(collection(
      {feature("", "[[5200, 2900100], [5000, 2900100], [5000, 2900000]]")}, "EPSG:2053"));
  EXPECT_EQ(roads[0]["points"], Json::parse("[[0, 0], [200, 0], [200, 100]]"));
}

TEST_F(MapFiles, ARoadCrossesTheAntimeridian) {
  for (const std::string& text :
       {feature("", "[[[179.999, 0], [180, 0]], [[-180, 0], [-179.999, 0]]]", "MultiLineString"),
        feature("", "[[179.999, 0], [-180, 0], [-179.999, 0]]")}) {
    const Json roads = roads_in(text);
    ASSERT_EQ(roads.size(), 1);
    EXPECT_EQ(roads[0]["points"], Json::parse("[[0, 0], [111.319, 0], [222.639, 0]]"));
  }
}

TEST_F(MapFiles, AMapThatInflatesTooFarIsRefused) {
  write("map.osm", osm(nodes, street, std::string(std::size_t{34} << 20U, ' ')));
  std::string places;
  for (int id = 1; id <= 8000; ++id) places += fmt::format("n{} x0 y0 Ta=b\n", id);
  write("nodes.opl", places);
  // Blocks stand alone, so a file can be repeated from the end of its header.
  shell(
      "gzip -k map.osm && bzip2 -k map.osm && osmium cat nodes.opl -f pbf,add_metadata=false -o "
      "nodes.pbf");
  const std::string pbf = read_file("nodes.pbf");
  std::string swollen = pbf;
  for (int i = 0; i < 1000; ++i) swollen += pbf.substr(pbf.find("OSMData") - 6);
  write("map.osm.pbf", swollen);
  for (const char* file : {"map.osm.gz", "map.osm.bz2", "map.osm.pbf"})
    EXPECT_THAT(refusal(world(file)),
                AllOf(HasSubstr("limit of 100 times its size"), Not(HasSubstr("damaged"))));
  EXPECT_EQ(roads_of("map.osm").size(), 1);
}

}  // namespace
}  // namespace wayside::test
