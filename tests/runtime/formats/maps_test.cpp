#include <nlohmann/json.hpp>
#include <sstream>

#include "dice.hpp"
#include "invariants.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

using Line = std::vector<Vec2>;

/// An OpenStreetMap file on the equator, drawn in metres. Ways share their equal points.
class Map {
 public:
  /// `tags` is as in "highway=primary lanes=2".
  Map& way(const std::string& tags, const Line& points) {
    ways_ += fmt::format("<way id=\"{}\">", ++way_count_);
    for (const Vec2& at : points) {
      ways_ += fmt::format("<nd ref=\"{}\"/>",
                           ids_.try_emplace({at.x(), at.y()}, ids_.size() + 1).first->second);
    }
    std::istringstream words(tags);
    for (std::string key, value; std::getline(words >> std::ws, key, '=') && words >> value;)
      ways_ += fmt::format(R"(<tag k="{}" v="{}"/>)", key, value);
    ways_ += "</way>\n";
    return *this;
  }

  Map& lose(const Vec2& point) {
    ids_.erase({point.x(), point.y()});
    return *this;
  }

  [[nodiscard]] std::string text() const {
    std::string nodes;
    for (const auto& [at, id] : ids_)
      nodes += fmt::format("<node id=\"{}\" lon=\"{:.7f}\" lat=\"{:.7f}\"/>\n", id,
                           at.first / 111'319.49, at.second / 110'574.28);
    return fmt::format("<?xml version=\"1.0\"?>\n<osm version=\"0.6\">\n{}{}</osm>\n", ways_,
                       nodes);
  }

 private:
  std::map<std::pair<double, double>, std::size_t> ids_;
  std::string ways_;
  int way_count_ = 0;
};

class Maps : public Sandbox {
 protected:
  static std::string world(std::string_view file, std::string_view more = "",
                           std::string_view terrain = "none") {
    return fmt::format("world W {{ terrain = {}, roads = [network {{ source = \"{}\", {} }}] }}\n",
                       terrain, file, more);
  }

  Surface pave(const Map& map, std::size_t pieces, const std::string& rules = "") {
    write("city.osm", map.text());
    scene_ = build_folder(rules + world("city.osm"));
    EXPECT_EQ(faults_in(*scene_, {.pieces = pieces}), "");
    return Surface(scene_->paving());
  }

  /// On a terrain of 300 m by 220 m, whose corner is that of the map.
  Scene lay(const Map& map, std::string_view height, std::size_t pieces,
            const std::string& rules = "") {
    write("city.osm", map.text());
    Scene scene = build(
        rules +
        world(
            "city.osm", "",
            fmt::format(
                R"(terrain {{ size = [304m, 220m], cell = 4m, crs = "EPSG:4326", corner = [0, 0], height = {} }})",
                height)));
    EXPECT_EQ(faults_in(scene, {.pieces = pieces}), "");
    return scene;
  }

  static nlohmann::json built(const char* what) {
    return nlohmann::json::parse(read_file("out/roads.json"))[what];
  }

  const Map crossroads_ = Map()
                              .way("highway=primary", {{0, 200}, {200, 200}, {400, 200}})
                              .way("highway=residential", {{200, 0}, {200, 200}, {200, 400}});
  std::optional<Scene> scene_;
};

TEST_F(Maps, WaysJoinOnlyAtASharedNode) {
  EXPECT_EQ(pave(crossroads_, 1).heights_at({200.1, 200.2}).size(), 1);
  EXPECT_EQ(built("junctions").size(), 1);
  for (const char* tags : {"", "bridge=yes", "layer=1"}) {
    const Surface paving =
        pave(Map()
                 .way("highway=primary", {{0, 200}, {400, 200}})
                 .way(fmt::format("highway=residential {}", tags), {{200, 0}, {200, 400}}),
             2);
    const std::vector<double> heights = paving.heights_at({200.1, 200.2});
    ASSERT_EQ(heights.size(), 2) << tags;
    EXPECT_GT(heights[1] - heights[0], 6.3);
    EXPECT_NEAR(heights[0], paving.top({100, 200.2}), 0.01) << "the primary road stays down";
    EXPECT_TRUE(built("junctions").empty());
  }
}

TEST_F(Maps, LayersStackInTheirOrder) {
  Map map;
  map.way("highway=motorway layer=-1", {{0, 0}, {1200, 1200}})
      .way("highway=motorway bridge=yes layer=5", {{0, 600}, {1200, 600}})
      .way("highway=motorway", {{600, 0}, {600, 1200}})
      .way("highway=motorway bridge=viaduct layer=2", {{0, 1200}, {1200, 0}});
  const Surface paving = pave(map, 4);
  EXPECT_EQ(paving.heights_at({600.1, 600.2}).size(), 4);
  EXPECT_THAT((std::vector{paving.top({620, 620.1}), paving.top({600.1, 620}),
                           paving.top({620, 580.1}), paving.top({620, 600.1})}),
              testing::ElementsAre(testing::Lt(1), testing::DoubleNear(7, 1),
                                   testing::DoubleNear(14, 2), testing::DoubleNear(21, 2)));
  EXPECT_EQ(warnings_, "");
}

TEST_F(Maps, ALoopClimbsOverItselfWhereItHasRoom) {
  for (const double side : {60.0, 7.0}) {
    const Map map =
        Map()
            .way("highway=secondary",
                 {{0, 100}, {100 + side, 100}, {100 + side, 100 + side}, {100, 100 + side}})
            .way("highway=secondary bridge=yes", {{100, 100 + side}, {100, 0}});
    EXPECT_EQ(pave(map, 1).heights_at({100.1, 100.2}).size(), side > 10 ? 2 : 1);
  }
}

TEST_F(Maps, WaysThatCrossOnThePavingOfTheirOwnJunctionAreItsArms) {
  pave(Map()
           .way("highway=primary", {{0, 0}, {100, 0}, {104, 0}, {200, 0}})
           .way("highway=primary", {{100, 0}, {140, 100}})
           .way("highway=primary", {{104, 0}, {64, 100}}),
       1);
  ASSERT_EQ(built("junctions").size(), 1);
  EXPECT_EQ(built("junctions")[0]["arms"].size(), 4);
  EXPECT_EQ(warnings_, "");
}

TEST_F(Maps, AWayWithNoRoomToClimbIsBrokenOffAndNeverJoined) {
  const Surface paving =
      pave(Map()
               .way("highway=primary", {{0, 100}, {100, 100}, {200, 100}})
               .way("highway=service", {{100, 100}, {100, 110}, {110, 110}, {110, 0}}),
           2);
  EXPECT_THAT(warnings_, HasSubstr(R"("way 2" has no room to pass road "way 1")"));
  EXPECT_EQ(paving.heights_at({110.1, 100.2}).size(), 1);
  EXPECT_EQ(paving.heights_at({110.1, 96}).size(), 0);
  EXPECT_EQ(paving.heights_at({110.1, 92}).size(), 1);
  ASSERT_EQ(built("junctions").size(), 1);
  EXPECT_LE(built("junctions")[0]["arms"].size(), 3);
}

TEST_F(Maps, ABridgeIsADeckInOneUnbrokenRoad) {
  pave(Map()
           .way("highway=primary bridge=no", {{0, 0}, {100, 0}})
           .way("highway=primary bridge=yes layer=1", {{100, 0}, {160, 0}})
           .way("highway=primary", {{160, 0}, {300, 0}}),
       1);
  const auto deck = bounds_of(scene_->faces({"deck"}));
  EXPECT_NEAR(deck.min().x(), 100, 4.1);
  EXPECT_NEAR(deck.max().x(), 160, 4.1);
  EXPECT_TRUE(built("junctions").empty());
}

TEST_F(Maps, LanesWidthAndDirectionAreHonoured) {
  for (const auto& [tags, width, lines] : {std::tuple("", 6.0, 1),
                                           {"lanes=4", 12, 3},
                                           {"lanes=3;2", 9, 2},
                                           {"lanes=many width=narrow", 6, 1},
                                           {"width=7,5", 7.5, 1},
                                           {"width=30ft", 9.144, 1},
                                           {"width=20'6&quot;", 6.248, 1},
                                           {"oneway=yes lanes=1", 3.8, 0}}) {
    const Surface paving =
        pave(Map().way(fmt::format("highway=tertiary {}", tags), {{0, 0}, {12, 0}}), 1);
    EXPECT_NEAR(bounds_of(paving.faces()).sizes().y(), width, 0.003) << tags;
    EXPECT_EQ(pieces_of(scene_->faces({"marking"})).size(), lines) << tags;
  }
  // Traffic stops where it enters a junction, and not where it leaves one.
  for (const auto& [way, stop_lines] : {std::pair("yes", 1), {"-1", 0}}) {
    pave(Map()
             .way("highway=primary", {{0, 100}, {100, 100}, {200, 100}})
             .way(fmt::format("highway=tertiary lanes=1 oneway={}", way), {{100, 0}, {100, 100}}),
         1);
    EXPECT_EQ(std::ranges::count_if(scene_->with_role("marking"),
                                    [](const Object& paint) { return paint.rule == "Tertiary"; }),
              stop_lines);
  }
}

TEST_F(Maps, TunnelsPathsAndLostNodesAreLeftOut) {
  const Surface paving =
      pave(Map()
               .way("highway=primary", {{0, 0}, {50, 0}, {100, 0}, {150, 0}, {200, 0}})
               .way("highway=primary tunnel=yes", {{0, 50}, {200, 50}})
               .way("highway=service tunnel=building_passage", {{0, 70}, {200, 70}})
               .way("highway=footway", {{0, 90}, {200, 90}})
               .lose({100, 0}),
           2);
  EXPECT_NEAR(area_of(paving.faces()), 100 * 6.9, 1);
  EXPECT_THAT(warnings_, HasSubstr("2 tunnels are left out"));
  EXPECT_THAT(refusal(world("city.osm", "classes = [\"footway\"]")),
              HasSubstr("unknown preset \"Footway\""));
}

TEST_F(Maps, ARuleReplacesAClass) {
  pave(crossroads_, 1, "road Residential : Residential { surface = Cobbles }\n");
  EXPECT_NEAR(area_of(scene_->faces({"road", "junction"}, "Cobbles")), 393 * 5.4, 25);
}

TEST_F(Maps, CarriagewaysThatAlmostTouchAreEasedApart) {
  const Surface paving =
      pave(Map()
               .way("highway=primary oneway=yes", {{0, 0}, {100, 30}, {500, 30}, {600, 0}})
               .way("highway=primary oneway=yes", {{600, 67}, {500, 37}, {100, 37}, {0, 67}}),
           2);
  EXPECT_TRUE(built("junctions").empty());
  for (const double north : {30, 37}) EXPECT_EQ(paving.heights_at({300.1, north}).size(), 1);
}

TEST_F(Maps, AMotorwayKeepsItsLanesThroughAMerge) {
  pave(Map()
           .way("highway=motorway", {{0, 30}, {400, 30}, {600, 30}})
           .way("highway=motorway_link", {{0, 0}, {400, 30}}),
       1);
  const Surface junction(scene_->faces({"junction"}));
  const auto dashes = pieces_of(scene_->faces({"marking"}));
  EXPECT_GE(std::ranges::count_if(dashes,
                                  [&](const Faces& dash) {
                                    const Vec3 middle = bounds_of(dash).center();
                                    return std::abs(middle.y() - 30) < 1.5 &&
                                           std::abs(middle.z() -
                                                    junction.top(xy(middle) + Vec2(0.001, 0.002)) -
                                                    0.012) < 0.005;
                                  }),
            6);
}

TEST_F(Maps, AWallStandsBetweenCloseRoadsOnAHillside) {
  for (const double apart : {10.0, 15.0}) {
    const Scene scene = lay(Map()
                                .way("highway=primary", {{0, 0}, {300, 0}})
                                .way("highway=primary", {{0, apart}, {300, apart}}),
                            "0.5 * ground.north", 2);
    const auto wall = bounds_of(scene.faces({"roadbed"}, "Stone"));
    EXPECT_GT(wall.sizes().x(), 295);
    EXPECT_NEAR(wall.min().y(), 3.45 + 0.6, 0.1) << "it stands by the lower road";
    EXPECT_LT(wall.min().z(), 0);
    EXPECT_GT(wall.max().z(), apart / 2 - 0.2);
  }
}

TEST_F(Maps, TheGroundFallsEvenlyFromOneRoadToTheNext) {
  const Scene scene = lay(
      Map().way("highway=service", {{0, 2}, {300, 2}}).way("highway=service", {{0, 38}, {300, 38}}),
      "1.8 * ground.north", 2);
  // 65 m in the 24 m between their shelves. Either bank alone would leave a step at the other road.
  const Surface ground(scene.faces({"terrain"}));
  for (int north = 2; north < 38; ++north)
    EXPECT_LT(ground.top({150.1, north + 1.1}) - ground.top({150.1, north + 0.1}), 3.5) << north;
}

TEST_F(Maps, AWayThatIsNoBridgeHasGroundPutUnderIt) {
  const std::string dip = "-30m * smoothstep(50m, 0m, abs(ground.east - 150m))";
  const Line line = {{0, 100}, {300, 100}};
  const Scene filled = lay(Map().way("highway=primary", line), dip, 1);
  EXPECT_TRUE(filled.faces({"deck", "pier"}).empty());
  EXPECT_GT(Surface(filled.faces({"terrain"})).top({150.1, 100.2}), -20);
  EXPECT_EQ(warnings_, "");

  for (const auto& [tags, rules] :
       {std::pair("highway=primary bridge=yes", ""),
        {"highway=primary", "road Primary : Primary { max_fill = 6m }\n"}}) {
    const Scene bridged = lay(Map().way(tags, line), dip, 1, rules);
    EXPECT_NEAR(Surface(bridged.faces({"deck"})).top({150.1, 100.2}), 0, 1.5) << tags;
    EXPECT_NEAR(Surface(bridged.faces({"terrain"})).top({150.1, 100.2}), -29.5, 1) << tags;
  }
}

TEST_F(Maps, ASlipRoadClimbsToAHighViaductThatItJoins) {
  const Scene scene = lay(Map()
                              .way("highway=motorway bridge=yes", {{0, 20}, {150, 20}, {300, 20}})
                              .way("highway=motorway_link", {{150, 20}, {150, 200}, {300, 200}}),
                          "-120m * smoothstep(140m, 80m, abs(ground.east - 150m))", 1);
  EXPECT_GT(Surface(scene.paving()).top({150.1, 100}), -10);
  EXPECT_EQ(warnings_, "");
}

TEST_F(Maps, ASlipRoadThatBrushesItsMotorwayAgainIsNotSteepenedOverIt) {
  const Surface paving = pave(Map()
                                  .way("highway=motorway", {{0, 0}, {100, 0}, {400, 0}})
                                  .way("highway=motorway_link layer=1",
                                       {{100, 0}, {108, 14}, {125, 14}, {135, 4}, {155, 40}}),
                              1);
  EXPECT_LT(bounds_of(paving.faces()).sizes().z(), 0.5);
  EXPECT_EQ(warnings_, "");
}

TEST_F(Maps, ARampThatEndsBesideABridgeGoesDownToItsOwnJunction) {
  const Surface paving = pave(Map()
                                  .way("highway=motorway bridge=yes", {{0, 100}, {600, 100}})
                                  .way("highway=secondary", {{300, 0}, {300, 106.5}, {300, 200}})
                                  .way("highway=motorway_link layer=2", {{200, 160}, {300, 106.5}}),
                              2);
  EXPECT_EQ(paving.heights_at({300.1, 100.2}).size(), 2);
  EXPECT_EQ(warnings_, "");
}

TEST_F(Maps, EveryEncodingAndTheBuiltRoadFileGiveTheSameWorld) {
  pave(Map(crossroads_).way("highway=motorway lanes=3 bridge=yes", {{0, 50}, {400, 90}}), 2);
  const auto expected = snapshot("out");
  shell(
      "gzip -k city.osm && bzip2 -k city.osm && osmium cat city.osm -o city.osm.pbf && cp "
      "city.osm.pbf STÄDTE.OSM.PBF");
  for (const char* file : {"city.osm.gz", "city.osm.bz2", "city.osm.pbf", "STÄDTE.OSM.PBF"}) {
    build_folder(world(file));
    EXPECT_TRUE(snapshot("out") == expected) << file;
  }
  write("again.json", read_file("out/roads.json"));
  EXPECT_TRUE(build(world("again.json")).paving() == build(world("city.osm")).paving());

  for (const char* file : {"city.osm", "city.osm.gz", "city.osm.bz2", "city.osm.pbf"}) {
    write(file, read_file(file).substr(0, read_file(file).size() - 20));
    EXPECT_THAT(refusal(world(file)), HasSubstr(fmt::format("{} is cut short or damaged", file)));
  }
  write("city.osm.pbf", "\x7f\xff\xff\xff and no more");
  EXPECT_THAT(refusal(world("city.osm.pbf")), HasSubstr("city.osm.pbf is cut short or damaged"));
}

TEST_F(Maps, RoadsAndTerrainInDifferentProjectionsLineUp) {
  std::string grid = "ncols 21\nnrows 21\nxllcenter 376000\nyllcenter 3790000\ncellsize 30\n";
  for (int i = 0; i < 21 * 21; ++i) grid += "40 ";
  write("land.asc", grid);
  write(
      "utm.geojson",
      R"({"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32611"}},
    "features": [{"type": "Feature", "properties": {"WIDTH": 8, "note": [1]}, "geometry": {"type": "MultiLineString", "coordinates": [[[376100, 3790250, 0], [376500, 3790250, 0]]]}},
                 {"type": "Feature", "properties": null, "geometry": {"type": "Point", "coordinates": [376000, 3790000]}}]})");
  shell(
      "gdal_translate -q -a_srs EPSG:32611 land.asc land.tif && gdal_translate -q -of AAIGrid "
      "land.tif named.asc && "
      "ogr2ogr -t_srs EPSG:4326 degrees.geojson utm.geojson && ogr2ogr -t_srs EPSG:2229 "
      "feet.geojson utm.geojson");
  for (const char* terrain :
       {R"(source = "land.tif")", R"(source = "named.asc")",
        R"(source = "land.asc", crs = "EPSG:32611")",
        R"(size = [600m, 600m], height = 40m, crs = "EPSG:32611", corner = [376000, 3790000])"}) {
    for (const char* roads : {"utm.geojson", "degrees.geojson", "feet.geojson"}) {
      const auto bounds =
          bounds_of(build(world(roads, "", fmt::format("terrain {{ {} }}", terrain))).paving());
      EXPECT_LT((xy(bounds.min()) - Vec2(100, 246)).norm(), 0.01) << terrain << roads;
      EXPECT_LT((bounds.max() - Vec3(500, 254, 40)).norm(), 0.01) << terrain << roads;
    }
  }
  const Scene cropped = build(world(
      "degrees.geojson", "", R"(terrain { source = "land.tif", crop = "roads", margin = 20m })"));
  EXPECT_EQ(xy(bounds_of(cropped.faces({"terrain"})).min()), Vec2(0, 0));
  EXPECT_LT((xy(bounds_of(cropped.paving()).min()) - Vec2(40, 36)).norm(), 0.01);
  EXPECT_THAT(refusal(world("degrees.geojson", "", R"(terrain { source = "land.asc" })")),
              HasSubstr("give the terrain its `crs`"));
}

TEST_F(Maps, MetresGivenAsDegreesAreNamed) {
  for (const char* points : {"[[10, 10], [80, 40]]", "[[376100, 3790250], [376100.5, 3790250]]"}) {
    write("roads.geojson", fmt::format(R"({{"type": "LineString", "coordinates": {}}})", points));
    EXPECT_THAT(refusal(world("roads.geojson")),
                HasSubstr("does not look like its longitude and latitude"));
  }
  write("roads.geojson", R"({"type": "LineString", "coordinates": [[10, 10], [80, 10]]})");
  EXPECT_EQ(bounds_of(build(world("roads.geojson", "crs = \"map\"")).paving()).max().x(), 80);
  write("roads.geojson", R"({"type": "LineString", "coordinates": [[7.41, 43.7], [7.42, 43.7]]})");
  EXPECT_THAT(refusal(world("roads.geojson", "crs = \"EPSG:32611\"")),
              HasSubstr("look like degrees"));
}

TEST_F(Maps, RandomCitiesHoldUp) {
  constexpr std::array classes = {"motorway", "primary",     "primary_link",
                                  "tertiary", "residential", "service"};
  const Seeds seeds(30);
  for (int seed = seeds.first; seed < seeds.end; ++seed) {
    Dice dice(seed);
    std::vector<Vec2> nodes(14);
    for (Vec2& node : nodes)
      node = Vec2(dice.between(0, 700), dice.between(0, 700)).array().round();
    const auto any = [&](const auto& items) {
      return items[static_cast<std::size_t>(dice.between(0, 0.999) *
                                            static_cast<double>(items.size()))];
    };
    Map map;
    for (int way = 0; way < 9; ++way) {
      const Line line = {any(nodes), any(nodes), any(nodes)};
      if (line[0] != line[1] && line[1] != line[2] && line[0] != line[2])
        map.way(fmt::format("highway={} layer={}", any(classes), any(std::array{0, 0, 1, 2})),
                line);
    }
    write("city.osm", map.text());
    const Scene scene =
        build(world("city.osm", "",
                    seed % 2 == 0 ? "none"
                                  : "terrain { size = [760m, 760m], origin = [-30m, -30m], cell = "
                                    "4m, height = 12m * noise(scale: 300m) }"));
    EXPECT_EQ(faults_in(scene, {.pieces = std::nullopt, .max_slope = 0.6}), "") << seed;
  }
}

}  // namespace
}  // namespace wayside::test
