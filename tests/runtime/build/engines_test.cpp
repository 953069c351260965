#include <regex>

#include "glb_file.hpp"
#include "invariants.hpp"
#include "small_world.hpp"

namespace wayside::test {
namespace {

Vec3 vector_of(const Json& json) { return Vec3(json.get<std::array<double, 3>>().data()); }

class Engines : public SmallWorld {
 protected:
  /// `in_samples` takes a point in glTF's axes, as the engine imports it, to a column, a row of the
  /// file, and a sample's value.
  static void expect_roads_on_heightmap(
      const char* target, const std::function<Vec3(const Vec3&, const Json&)>& in_samples) {
    build_into("out", {"--target", target});
    const Json heightmap = Json::parse(read_file("out/manifest.json"))["heightmap"];
    const std::string bytes = read_file("out/" + heightmap["file"].get<std::string>());
    const std::size_t columns = heightmap["samples"][0];
    ASSERT_EQ(bytes.size(), 2 * columns * heightmap["samples"][1].get<std::size_t>());
    const Faces paving = Scene("out").faces({"road", "junction"});
    ASSERT_GT(paving.size(), 1000);
    for (const Face& face : paving) {
      const Vec3 centre = centre_of(face);
      const Vec3 at = in_samples({centre.x(), centre.z(), -centre.y()}, heightmap["import"]);
      const auto sample = [&](std::size_t right, std::size_t down) {
        const std::size_t index = 2 * ((static_cast<std::size_t>(at.y()) + down) * columns +
                                       static_cast<std::size_t>(at.x()) + right);
        return static_cast<unsigned char>(bytes.at(index)) +
               256.0 * static_cast<unsigned char>(bytes.at(index + 1));
      };
      const Vec2 within = xy(at).array() - xy(at).array().floor();
      const double ground = mix(mix(sample(0, 0), sample(1, 0), within.x()),
                                mix(sample(0, 1), sample(1, 1), within.x()), within.y());
      ASSERT_NEAR((at.z() - ground) / 256, 0.35, 0.34) << centre;
    }
  }

  static std::size_t side() {
    return Json::parse(read_file("out/manifest.json"))["heightmap"]["samples"][1];
  }
};

TEST_F(Engines, InUnityTheRoadsLieOnTheHeightmap) {
  expect_roads_on_heightmap("unity", [](const Vec3& gltf, const Json& settings) {
    const Vec3 share = (Vec3(-gltf.x(), gltf.y(), gltf.z()) - vector_of(settings["position"]))
                           .cwiseQuotient(vector_of(settings["size"]));
    return Vec3(share.x() * 512, share.z() * 512, share.y() * 65536);
  });
  EXPECT_EQ(side(), 513);
}

TEST_F(Engines, InUnrealTheRoadsLieOnTheHeightmap) {
  expect_roads_on_heightmap("unreal", [](const Vec3& gltf, const Json& settings) {
    const Vec3 local = (Vec3(gltf.x(), gltf.z(), gltf.y()) * 100 - vector_of(settings["location"]))
                           .cwiseQuotient(vector_of(settings["scale"]));
    // The dialog's location is the centre of its 504 x 504 quads.
    return Vec3(local.x() + 252, local.y() + 252, local.z() * 128 + 32768);
  });
  EXPECT_EQ(side(), 505);
}

TEST_F(Engines, InGodotTheRoadsLieOnTheHeightmap) {
  expect_roads_on_heightmap("godot", [](const Vec3& gltf, const Json& settings) {
    const Json& first = settings["import_position"];
    const Vec3 local =
        (gltf + vector_of(settings["chunk_offset"])) / settings["vertex_spacing"].get<double>() -
        Vec3(first[0].get<double>(), 0, first[1].get<double>());
    const auto [low, high] = settings["r16_range"].get<std::array<double, 2>>();
    return Vec3(local.x(), local.z(), (gltf.y() - low) / (high - low) * 65535);
  });
  const Scene scene("out");
  EXPECT_TRUE(std::ranges::all_of(scene.with_role("collider"), [](const Object& object) {
    return object.name.ends_with("-colonly");
  }));
  EXPECT_EQ(scene.faces({"collider"}).size(),
            scene
                .faces({"terrain", "road", "junction", "deck", "sidewalk", "roadbed", "pier",
                        "arch", "pillar", "railing", "structure"})
                .size());
}

TEST_F(Engines, Terrain3DGetsItsPositionInEachVersionsUnit) {
  build_folder("world W { terrain = terrain { size = [80m, 40m], cell = 4m, origin = [9m, 0m] } }",
               {"--target", "godot"});
  const Json settings = Json::parse(read_file("out/manifest.json"))["heightmap"]["import"];
  EXPECT_EQ(settings["position"], Json({9, 0, -40}));
  EXPECT_EQ(settings["import_position"], Json({2, -10}));
  EXPECT_EQ(settings["chunk_offset"], Json({-1, 0, 0}));
  EXPECT_EQ(settings["version_1_0"]["import_position"], Json({0, -1024}));
  EXPECT_EQ(settings["version_1_0"]["chunk_offset"], Json({-9, 0, -984}));
}

TEST_F(Engines, NoNameIsAHintToGodotByAccident) {
  const Scene scene = build(R"(
    material Mill_Wheel {}
    material Glass_Alpha_2 {}
    flower Pin_Rigid {}
    flower Col {}
    road A { surface = Mill_Wheel }
    road B { surface = Glass_Alpha_2 }
    world W {
      terrain = terrain { size = [60m, 60m] }
      roads = [route { preset = A, points = [[5m, 9m], [55m, 9m]] }
               route { preset = B, points = [[5m, 40m], [55m, 40m]] }]
      scatter = [scatter { species = [Pin_Rigid, Col], spacing = 5m, variants = 1 }]
    })",
                            {"--target", "godot"});
  std::set<std::string> names;
  for (const Object& object : scene.objects) names.insert({object.name, object.material});
  EXPECT_THAT(names,
              testing::IsSupersetOf({"A road Mill_Wheel mesh", "A road Mill_Wheel mesh-colonly",
                                     "Pin_Rigid 1 mesh", "Col 1 mesh", "Mill_Wheel",
                                     "B road Glass_Alpha_2", "Glass_Alpha_2 material"}));
}

/// Blender draws every node, in a scene or not, unless its size is 0.
TEST_F(Engines, AnImporterThatKnowsNoExtensionDrawsOneLevel) {
  const char* rules = R"(flower F { segments = [8, 12], lods = 2 }
    world W {
      terrain = terrain { size = [90m, 90m], cell = 1m, height = 5m * noise(scale: 20m) }
      scatter = [scatter { species = [F], spacing = 20m, variants = 1 }]
    })";
  for (const char* target : {"any", "web", "unity", "unreal", "godot"}) {
    for (const bool is_asked : {false, true}) {
      Words options = {"--target", target};
      if (is_asked) options.insert(options.end(), {"--lods", "1"});
      EXPECT_TRUE(build(rules, options).with_role("lod").empty());
      Json json = Glb("out.glb").json;
      std::set<std::size_t> hidden;
      for (Json node : json["nodes"]) {
        if (node["scale"] == Json({0, 0, 0}))
          hidden = node["children"].get<std::set<std::size_t>>();
      }
      EXPECT_EQ(hidden.empty(), !is_asked);
      for (std::size_t i = 0; i < json["nodes"].size(); ++i) {
        Json node = json["nodes"][i];
        EXPECT_EQ(node["extras"]["role"] == "lod", hidden.contains(i)) << target << node;
        if (node["extras"]["role"] != "flower") continue;
        Json lods = json["meshes"][node["mesh"].get<std::size_t>()]["extras"]["lods"];
        EXPECT_EQ(lods.size(), is_asked ? 1 : 2);
        if (!is_asked) continue;
        Json lower = json["nodes"][node["extensions"]["MSFT_lod"]["ids"][0].get<std::size_t>()];
        EXPECT_EQ(lower["mesh"], lods[0]);
        EXPECT_EQ(lower["translation"], node["translation"]);
        EXPECT_EQ(lower["extensions"]["EXT_mesh_gpu_instancing"],
                  node["extensions"]["EXT_mesh_gpu_instancing"]);
      }
    }
  }
}

TEST_F(Engines, EachTargetUsesOnlyTheExtensionsThatItsImporterMayMeet) {
  for (const auto& [target, required, used] : {std::tuple("any", 0, 0),
                                               {"godot", 0, 0},
                                               {"web", 1, 1},
                                               {"unreal", 0, 0},
                                               {"unity", 1, 1}}) {
    build_into("out.glb", {"--target", target});
    Glb file("out.glb");
    EXPECT_EQ(file.json["extensionsRequired"].size(), required) << target;
    EXPECT_EQ(file.json["extensionsUsed"].size(), used) << target;
  }
}

TEST_F(Engines, LowerLevelsKeepTheirEdgesAndStayUnderTheRoads) {
  build_into("out", {"--lods", "2"});
  const Glb file("out/chunk_1_0.glb");
  const Json& nodes = file.json["nodes"];
  const auto named = [&](std::string_view start) {
    return *std::ranges::find_if(nodes, [&](const Json& node) {
      return node["name"].get<std::string>().starts_with(start);
    });
  };
  const auto edges_of = [](const Faces& faces) {
    std::set<std::array<double, 3>> middles;
    for (const auto& [from, to] : open_edges_of(faces))
      middles.insert({from.x() + to.x(), from.y() + to.y(), from.z() + to.z()});
    return middles;
  };
  const Json terrain = named("terrain terrain Ground_LOD0");
  const Faces full = file.faces(terrain["mesh"]);
  ASSERT_FALSE(terrain["extensions"]["MSFT_lod"]["ids"].empty());
  for (const std::size_t id : terrain["extensions"]["MSFT_lod"]["ids"]) {
    EXPECT_EQ(nodes[id]["extras"]["role"], "lod");
    const Surface coarse(file.faces(nodes[id]["mesh"]));
    EXPECT_LT(coarse.faces().size(), 0.9 * static_cast<double>(full.size()));
    EXPECT_TRUE(edges_of(coarse.faces()) == edges_of(full));
    for (const Face& face : file.faces(named("Lane road")["mesh"]))
      ASSERT_FALSE(coarse.top(xy(centre_of(face))) > centre_of(face).z());
  }
}

TEST_F(Engines, AssimpFindsTheSameTrianglesAndBounds) {
  build_into("out.glb", {"--set", "Moor.scatter=[]", "--set", "Street.along=[]"});
  const Scene scene("out.glb");
  std::set<std::string> roles;
  for (const Object& object : scene.objects) roles.insert(object.role);
  const Faces faces = scene.faces(roles);
  const std::string info = shell("assimp info out.glb --raw");
  EXPECT_THAT(info, testing::ContainsRegex(fmt::format("Faces: +{}\n", faces.size())));
  std::smatch corner;
  ASSERT_TRUE(
      std::regex_search(info, corner, std::regex(R"(Maximum point +\((\S+) (\S+) (\S+)\))")))
      << info;
  const auto bounds = bounds_of(faces);
  EXPECT_LT((Vec3(std::stod(corner[1]), std::stod(corner[2]), std::stod(corner[3])) -
             Vec3(bounds.max().x(), bounds.max().z(), -bounds.min().y()))
                .norm(),
            0.001);
}

}  // namespace
}  // namespace wayside::test
