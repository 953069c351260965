#include <nlohmann/json.hpp>

#include "invariants.hpp"
#include "runtime/geometry/polygons/polygon.hpp"
#include "sandbox.hpp"

namespace wayside::test {
namespace {

using Json = nlohmann::json;

/// A place on a street, about every 4 m.
struct Sample {
  Vec2 position;
  Vec2 heading;
  std::size_t street;
  double to_end;
};

class Towns : public Sandbox {
 protected:
  static std::string rules(std::string_view height, std::string_view town,
                           std::string_view roads = "") {
    return fmt::format(R"(road Lane {{ max_grade = 12%, sidewalk = 1m }}
streets Town {{ area = [[20m, 20m], [780m, 780m]], tiers = [tier {{ preset = Lane, spacing = 70m }}], {} }}
world W {{ terrain = terrain {{ size = [800m, 800m], cell = 4m, height = {} }}, roads = [Town, {}] }})",
                       town, height, roads);
  }

  /// Also checks what must hold of any roads.
  std::vector<Sample> grow(std::string_view height, std::string_view town = "",
                           std::string_view roads = "") {
    EXPECT_EQ(faults_in(build_folder(rules(height, town, roads))), "");
    std::vector<Sample> samples;
    const Json built = streets();
    for (std::size_t street = 0; street < built.size(); ++street) {
      const Ring line = ring_of(built[street]["points"]);
      for (std::size_t i = 1; i < line.size(); ++i) {
        const int steps = 1 + static_cast<int>((line[i] - line[i - 1]).norm() / 4);
        for (int step = 0; step < steps; ++step) {
          const Vec2 at = mix(line[i - 1], line[i], (step + 0.5) / steps);
          samples.push_back({at, (line[i] - line[i - 1]).normalized(), street,
                             std::min((at - line.front()).norm(), (at - line.back()).norm())});
        }
      }
    }
    EXPECT_GT(samples.size(), 1500);
    return samples;
  }

  static Json written(const char* what) { return Json::parse(read_file("out/roads.json"))[what]; }
  static Json streets() { return written("roads"); }

  static Ring ring_of(const Json& points) {
    Ring ring;
    for (const Json& point : points)
      ring.emplace_back(point[0].get<double>(), point[1].get<double>());
    return ring;
  }

  /// From the nearer of an axis and the one across it, in degrees.
  static double skew(const Vec2& heading, const Vec2& axis) {
    return std::abs(std::remainder(turn_between(axis, heading) / degree, 90));
  }

  static bool has_street_at(const std::vector<Sample>& samples, const Vec2& place) {
    return std::ranges::any_of(
        samples, [&](const Sample& sample) { return (sample.position - place).norm() < 3; });
  }

  const std::string hills_ = "22m * noise(scale: 500m)";
};

TEST_F(Towns, OnAConeOrRoundARadialCentreStreetsAreRingsAndSpokes) {
  const char* cone =
      "-0.08 * sqrt((ground.east - 400m) * (ground.east - 400m) + (ground.north - 400m) * "
      "(ground.north - 400m))";
  for (const auto& [height, town] :
       {std::pair(cone, ""),
        {"0m", "radials = [radial { center = [400m, 400m], radius = 600m }]"}}) {
    for (const Sample& sample : grow(height, town)) {
      const Vec2 out = sample.position - Vec2(400, 400);
      if (out.norm() > 60 && sample.to_end > 30) {
        ASSERT_LT(skew(sample.heading, out), 5) << sample.position.transpose();
      }
    }
    EXPECT_GE(std::ranges::count_if(streets(),
                                    [](const Json& street) {
                                      return street["points"].front() == street["points"].back();
                                    }),
              3);
  }
}

TEST_F(Towns, InsideAGridStreetsKeepToItsAxesWhateverTheLand) {
  const Vec2 axis = direction(20 * degree);
  const auto worst = [&](double influence) {
    double most = 0;
    for (const Sample& sample :
         grow(hills_, fmt::format("grids = [grid {{ center = [400m, 400m], size = [500m, 400m], "
                                  "angle = 20deg, influence = {} }}]",
                                  influence))) {
      const Vec2 offset = sample.position - Vec2(400, 400);
      if (std::abs(offset.dot(axis)) < 250 && std::abs(cross(axis, offset)) < 200)
        most = std::max(most, skew(sample.heading, axis));
    }
    return most;
  };
  EXPECT_LT(worst(1), 2);
  EXPECT_GT(worst(0), 20);
}

TEST_F(Towns, ParallelStreetsKeepHalfTheirSpacingExceptWhereTheyJoin) {
  for (int layer = 0; layer < 4; ++layer) {
    const std::vector<Sample> samples =
        grow(fmt::format("22m * noise(scale: 400m, layer: {})", layer));
    for (const Sample& a : samples) {
      const auto is_too_close = [&](const Sample& b) {
        return a.street < b.street && (a.position - b.position).squaredNorm() < 35 * 35 &&
               std::abs(a.heading.dot(b.heading)) > 0.87 && std::min(a.to_end, b.to_end) > 28;
      };
      ASSERT_FALSE(std::ranges::any_of(samples, is_too_close)) << a.position.transpose();
    }
  }
}

TEST_F(Towns, NoStreetEntersWhatItAvoids) {
  const Scene scene = build(rules("0.05 * ground.east",
                                  "avoid = [[[300m, 300m], [500m, 420m]], [[600m, 600m], [750m, "
                                  "610m], [600m, 700m]]], water_level = 6m"));
  EXPECT_EQ(faults_in(scene), "");
  const Faces built = scene.faces({"road", "junction", "sidewalk"});
  const Surface avoided({{Vec3(300, 300, 0), Vec3(500, 300, 0), Vec3(500, 420, 0)},
                         {Vec3(300, 300, 0), Vec3(500, 420, 0), Vec3(300, 420, 0)},
                         {Vec3(600, 600, 0), Vec3(750, 610, 0), Vec3(600, 700, 0)}});
  for (const Face& face : built) ASSERT_TRUE(avoided.heights_at(xy(face[0])).empty());
  EXPECT_THAT(bounds_of(built).min().x(), testing::AllOf(testing::Gt(120), testing::Lt(200)));
}

TEST_F(Towns, FlatGroundGivesEvenBlocksInsideAPolygon) {
  build_folder(rules("0m", ""), {"--set", "Town.area=[[20m, 20m], [780m, 20m], [20m, 780m]]"});
  const Json blocks = written("blocks");
  EXPECT_GT(blocks.size(), 30);
  double even = 0;
  for (const Json& block : blocks) {
    const Ring ring = ring_of(block);
    // Streets are 72 m apart, a whole number of steps, and 9 m wide with corners of 5 m radius.
    even += std::abs(signed_area(ring) - (63 * 63 - (4 - pi) * 25)) < 12 ? 1 : 0;
    for (const Vec2& corner : ring) EXPECT_LT(corner.sum(), 800);
  }
  EXPECT_EQ(even, blocks.size());
}

TEST_F(Towns, StreetsFollowAndJoinADrawnRoad) {
  for (const Sample& sample :
       grow("0m", "follow = [route { points = [[10m, 200m], [790m, 600m]] }]")) {
    if (std::abs(cross(Vec2(780, 400).normalized(), sample.position - Vec2(10, 200))) < 40) {
      ASSERT_LT(skew(sample.heading, {780, 400}), 2);
    }
  }
}

TEST_F(Towns, ARoadFindsItsWayToATownThatNoneReaches) {
  const Scene scene = build(rules(hills_, "", "route { points = [[700m, 50m], [720m, 750m]] }"),
                            {"--set", "Town.area=[[50m, 200m], [400m, 600m]]"});
  EXPECT_EQ(faults_in(scene), "");
  EXPECT_EQ(warnings_, "");
}

TEST_F(Towns, OnAHillsideRampsJoinTheTerraces) {
  const Scene scene = build(rules("0.28 * ground.north + 4m * noise(scale: 300m)", ""));
  EXPECT_EQ(faults_in(scene), "");
  EXPECT_GT(bounds_of(scene.paving()).sizes().y(), 600);
}

TEST_F(Towns, EditsAreMatchedByPlaceAndChangeNothingFarAway) {
  const std::vector<Sample> before = grow("0m");
  const Vec2 corner = ring_of(Json::array({written("junctions")[0]["centre"]}))[0];
  const auto on_grid = [&](double east, double north) -> Vec2 {
    return corner + ((Vec2(east, north) - corner) / 72).array().round().matrix() * 72;
  };
  const Vec2 gone = on_grid(200, 200);
  const Vec2 moved = on_grid(200, 500);
  write(
      "edits.json",
      fmt::format(
          R"({{"roads": [{{"removed": true, "points": [[{}, {}], [{}, {}]]}}, {{"id": "mine", "points": [[{}, {}], [{}, {}]]}}]}})",
          gone.x(), gone.y() + 2, gone.x() + 144, gone.y() + 2, moved.x(), moved.y() + 25,
          moved.x() + 144, moved.y() + 25));
  const std::vector<Sample> after = grow("0m", "edits = \"edits.json\"");
  for (const Vec2& place : {Vec2(gone + Vec2(36, 0)), Vec2(moved + Vec2(36, 0))})
    EXPECT_TRUE(has_street_at(before, place) && !has_street_at(after, place));
  EXPECT_TRUE(has_street_at(after, moved + Vec2(36, 25)));
  for (const Sample& sample : before) {
    if (sample.position.x() > 450) {
      ASSERT_TRUE(has_street_at(after, sample.position));
    }
  }
}

TEST_F(Towns, TheWrittenStreetsBuildTheSameAgain) {
  const Faces grown = build_folder(rules(hills_, "")).paving();
  write("kept.json", read_file("out/roads.json"));
  EXPECT_TRUE(
      build_folder(rules(hills_, ""), {"--set", "W.roads=[network { source = \"kept.json\" }]"})
          .paving() == grown);
}

TEST_F(Towns, WhatCannotBeGetsALocatedMessage) {
  EXPECT_THAT(
      refusal(rules("0m", ""), {"--set", "Lane.lanes=16"}),
      HasSubstr(
          "world.way:2:92: error: a spacing of 70m is too narrow for `Lane`, which is 58m wide"));
  EXPECT_THAT(refusal(rules("0m", ""), {"--set", "Town.area=[[1km, 1km], [2km, 2km]]"}),
              HasSubstr("--set:1:11: error: this area lies off the terrain"));
  EXPECT_THAT(refusal(rules("0m", "water_level = 1m")),
              HasSubstr("world.way:2:23: error: no street fits in this area"));
}

class FoundPaths : public Sandbox {
 protected:
  static std::string rules(std::string_view height, std::string_view more) {
    return fmt::format(
        R"(world W {{ terrain = terrain {{ size = [700m, 700m], cell = 4m, height = {} }}
      roads = [route {{ find_path = true, points = [[100m, 200m], [600m, 200m]], {} }}] }})",
        height, more);
  }

  /// The length of all the built centre lines of one kind, which must keep to 10%.
  static double length_of(const char* what) {
    double length = 0;
    const Json roads = Json::parse(read_file("out/roads.json"));
    for (const Json& stretch : roads[what]) {
      const auto line = stretch["line"].get<std::vector<std::array<double, 3>>>();
      for (std::size_t i = 1; i < line.size(); ++i) {
        const Vec3 step = Vec3(line[i].data()) - Vec3(line[i - 1].data());
        EXPECT_LE(std::abs(step.z()), 0.1 * xy(step).norm() + 0.002);
        length += xy(step).norm();
      }
    }
    return length;
  }
};

TEST_F(FoundPaths, ClimbASteepSlopeInSwitchbacks) {
  EXPECT_EQ(faults_in(build_folder(rules("clamp(ground.east - 150m, 0m, 400m) * 0.35", ""))), "");
  EXPECT_GT(length_of("stretches"), 1400);
  EXPECT_EQ(warnings_, "");
}

TEST_F(FoundPaths, BridgeAGorgeOnlyWhereThatIsCheaperThanGoingRound) {
  const char* gorge =
      "-50m * smoothstep(50m, 20m, abs(ground.east - 350m)) * smoothstep(600m, 560m, ground.north)";
  EXPECT_EQ(faults_in(build_folder(rules(gorge, "bridge_cost = 3"))), "");
  EXPECT_NEAR(length_of("spans"), 90, 25);
  EXPECT_EQ(faults_in(build_folder(rules(gorge, "bridge_cost = 20"))), "");
  EXPECT_EQ(length_of("spans"), 0);
  EXPECT_GT(length_of("stretches"), 900);
}

TEST_F(FoundPaths, ThatDoNotExistAreReported) {
  EXPECT_THAT(
      refusal(rules("if ground.east > 350m then 300m else 0m", "")),
      HasSubstr("world.way:2:16: error: road \"from (100, 200) to (600, 200)\" finds no way"));
}

}  // namespace
}  // namespace wayside::test
