#include "dice.hpp"
#include "glb_file.hpp"
#include "road_test.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/images.hpp"

namespace wayside::test {
namespace {

/// A `.glb` whose nodes are unit cubes, moved and scaled as a modeller would leave them.
class KitFile {
 public:
  KitFile() {
    std::vector<float> corners;
    std::vector<float> uvs;
    for (unsigned i = 0; i < 8; ++i) {
      for (const unsigned bit : {1U, 2U, 4U}) corners.push_back((i & bit) != 0 ? 0.5F : -0.5F);
      uvs.insert(uvs.end(), {(i & 1U) != 0 ? 0.75F : 0.25F, (i & 6U) != 0 ? 0.75F : 0.25F});
    }
    const std::vector<std::uint8_t> indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
                                               0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
                                               0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    json_ = Json::parse(R"({
      "asset": {"version": "2.0"}, "scenes": [{"nodes": []}], "nodes": [],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
      "materials": [{"name": "Brick", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
      "textures": [{"source": 0}], "images": [{"bufferView": 3, "mimeType": "image/png"}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"}, {"bufferView": 1, "componentType": 5126, "count": 8, "type": "VEC2"},
                    {"bufferView": 2, "componentType": 5121, "count": 36, "type": "SCALAR"}]})");
    for (const std::string_view view : {bytes_of<float>(corners), bytes_of<float>(uvs),
                                        bytes_of<std::uint8_t>(indices), std::string_view(image)}) {
      json_["bufferViews"].push_back(
          {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", view.size()}});
      binary_ += view;
    }
    binary_.resize((binary_.size() + 3) / 4 * 4);
    json_["buffers"] = {{{"byteLength", binary_.size()}}};
  }

  /// A deck 10 m long for a road 4 m wide, with walls 0.5 m thick, and a leg if that is named.
  void add_piece(const std::string& name, const std::string& leg) {
    Json children = {add_box("deck", {0, -0.4, 0}, {5, 0.8, 10}),
                     add_box("left", {-2.25, 0.5, 0}, {0.5, 1, 9.9}),
                     add_box("right", {2.25, 0.5, 0}, {0.5, 1, 9.9})};
    if (!leg.empty()) children.push_back(add_box(leg, {0, -2.7, 0}, {2, 4.6, 1}));
    json_["scenes"][0]["nodes"].push_back(json_["nodes"].size());
    json_["nodes"].push_back({{"name", name},
                              {"children", children},
                              {"translation", {10 * json_["nodes"].size(), 3, 0}}});
  }

  [[nodiscard]] std::string bytes() const { return glb_bytes(json_, binary_); }

  std::string image = encode_png(std::vector<std::uint8_t>(16, 90), 4, 1);

 private:
  std::size_t add_box(const std::string& name, const std::array<double, 3>& centre,
                      const std::array<double, 3>& size) {
    json_["nodes"].push_back(
        {{"name", name}, {"mesh", 0}, {"translation", centre}, {"scale", size}});
    return json_["nodes"].size() - 1;
  }

  Json json_;
  std::string binary_;
};

class Kits : public RoadTest {
 protected:
  KitFile write_kit(const std::string& leg) {
    KitFile kit;
    kit.add_piece("start", "");
    kit.add_piece("middle", leg);
    kit.add_piece("end", "");
    write("kit.glb", kit.bytes());
    height_ = "0.05 * ground.east + 3m * noise(scale: 60m)";
    rules_ = R"(bridge Own : Causeway {
      start = mesh("kit.glb", node: "start")
      middle = mesh("kit.glb", node: "middle")
      end = mesh("kit.glb", node: "end")
    }
    road R { bridge = Own })";
    return kit;
  }

  const std::string straight_ = R"({"points": [[100, 200, 40], [200, 200, 40]]})";
};

TEST_F(Kits, AreFittedToTheRoadAndKeepTheirLook) {
  const KitFile kit = write_kit("Pier.001");
  const Scene scene = pave(straight_);
  EXPECT_EQ(pieces_of(scene.faces({"pier"})).size(), 8);
  const Surface structure(scene.faces({"structure"}));
  EXPECT_NEAR(bounds_of(structure.faces()).sizes().x(), 100, 0.001);
  EXPECT_NEAR(bounds_of(structure.faces()).sizes().y(), 8, 0.001);
  EXPECT_NEAR(structure.top({153, 203.55}), 40.91, 0.001);
  EXPECT_NEAR(structure.top({153, 203.45}), 39.91, 0.001);
  for (const char* role : {"structure", "pier"}) {
    const Object part = scene.with_role(role).at(0);
    EXPECT_EQ(part.material, "Brick");
    EXPECT_EQ(part.texture, kit.image);
    for (const Vec2& uv : part.uvs) EXPECT_EQ((uv - Vec2(0.5, 0.5)).cwiseAbs(), Vec2(0.25, 0.25));
  }
}

TEST_F(Kits, BendAlongASteepSBendOnUprightPiers) {
  for (const char* leg : {"pier", "Cube"}) {
    write_kit(leg);
    const Scene scene = pave(
        R"({"curve": "bezier", "points": [[100, 100, 30], [220, 100, 37], [140, 240, 44], [260, 240, 51]]})");
    EXPECT_EQ(loose_parts_in(scene), "");
    const Surface structure(scene.faces({"structure"}));
    for (const Face& face : scene.faces({"deck"}))
      ASSERT_TRUE(structure.passes_near(centre_of(face) - Vec3(0, 0, 0.1), 0.1));
    for (const Face& face : scene.faces({"pier"})) {
      if (bounds_of({face}).sizes().z() > 2) {
        ASSERT_NEAR(normal_of(face).normalized().z(), 0, 1e-3);
      }
    }
  }
}

TEST_F(Kits, ThatAreMissingOrDamagedGetALocatedMessage) {
  const std::string whole = write_kit("pier").bytes();
  write("roads.json", "{\"roads\": [" + straight_ + "]}");
  EXPECT_THAT(refusal(world(), {"--set", R"(Own.end=mesh("kit.glb", node: "End"))"}),
              HasSubstr("it has no node \"End\" with a mesh; its nodes are start,"));
  for (const std::string& bytes : {whole.substr(0, 400), std::string("solid stl"), std::string()}) {
    write("kit.glb", bytes);
    EXPECT_THAT(refusal(world()),
                testing::StartsWith("world.way:2:15: error: cannot use kit.glb: it is"));
  }
  std::filesystem::remove("kit.glb");
  EXPECT_THAT(refusal(world()), testing::StartsWith("world.way:2:15: error: cannot read kit.glb"));
}

TEST_F(Kits, WithAnyDigitChangedBuildOrAreRefused) {
  const std::string whole = write_kit("pier").bytes();
  height_.clear();
  write("world.way", world());
  write("roads.json", "{\"roads\": [" + straight_ + "]}");
  Dice dice(0);
  for (std::size_t at = whole.find_first_of("0123456789", 20); at < whole.find("BIN");
       at = whole.find_first_of("0123456789", at + 1)) {
    std::string changed = whole;
    changed[at] = static_cast<char>('0' + dice.whole(0, 9));
    write("kit.glb", changed);
    const Outcome outcome = run({"build", "world.way", "-o", "out.glb"});
    EXPECT_TRUE(outcome.status == 0 || outcome.err.starts_with("world.way:")) << outcome.err;
  }
}

}  // namespace
}  // namespace wayside::test
