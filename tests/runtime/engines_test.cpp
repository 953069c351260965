#include <cstring>
#include <nlohmann/json.hpp>
#include <regex>

#include "invariants.hpp"
#include "small_world.hpp"

namespace wayside::test {
namespace {

using Json = nlohmann::json;

Vec3 vector_of(const Json& json) { return Vec3(json.get<std::array<double, 3>>().data()); }

/// A `.glb` file as it is, with what is in no scene.
struct Glb {
  explicit Glb(const std::filesystem::path& file) : bytes(read_file(file)) {
    const auto length = number_at<std::uint32_t>(12);
    json = Json::parse(bytes.substr(20, length));
    bytes.erase(0, 28 + length);
  }

  template <class T>
  [[nodiscard]] T number_at(std::size_t offset) const {
    T number;
    std::memcpy(&number, &bytes.at(offset), sizeof number);
    return number;
  }

  /// Of a node's mesh, round the chunk's origin, in map axes.
  [[nodiscard]] Faces faces(const Json& node) const {
    const Json& part = json["meshes"][node["mesh"].get<std::size_t>()]["primitives"][0];
    const Json& indices = json["accessors"][part["indices"].get<std::size_t>()];
    const auto start = [&](const Json& accessor) {
      return json["bufferViews"][accessor["bufferView"].get<std::size_t>()].value("byteOffset",
                                                                                  0UL) +
             accessor.value("byteOffset", 0UL);
    };
    const std::size_t first_index = start(indices);
    const std::size_t first_position =
        start(json["accessors"][part["attributes"]["POSITION"].get<std::size_t>()]);
    Faces found(indices["count"].get<std::size_t>() / 3);
    for (std::size_t i = 0; i < 3 * found.size(); ++i) {
      const auto at = number_at<std::array<float, 3>>(
          first_position + 12UL * number_at<std::uint16_t>(first_index + 2 * i));
      found[i / 3][i % 3] = Vec3(at[0], -at[2], at[1]);
    }
    return found;
  }

  std::string bytes;
  Json json;
};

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
      const Vec2 within = plan(at).array() - plan(at).array().floor();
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

TEST_F(Engines, EachTargetUsesOnlyTheExtensionsThatItsImporterMayMeet) {
  for (const auto& [target, required, used] : {std::tuple("any", 0, 0),
                                               {"godot", 0, 0},
                                               {"web", 1, 1},
                                               {"unreal", 0, 1},
                                               {"unity", 1, 2}}) {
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
  const Faces full = file.faces(terrain);
  ASSERT_FALSE(terrain["extensions"]["MSFT_lod"]["ids"].empty());
  for (const std::size_t id : terrain["extensions"]["MSFT_lod"]["ids"]) {
    EXPECT_EQ(nodes[id]["extras"]["role"], "lod");
    const Surface coarse(file.faces(nodes[id]));
    EXPECT_LT(coarse.faces().size(), 0.9 * static_cast<double>(full.size()));
    EXPECT_TRUE(edges_of(coarse.faces()) == edges_of(full));
    for (const Face& face : file.faces(named("Lane road")))
      ASSERT_FALSE(coarse.top(plan(centre_of(face))) > centre_of(face).z());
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
