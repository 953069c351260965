#include "glb_file.hpp"
#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/images.hpp"

namespace wayside::test {
namespace {

using Floats = std::vector<float>;

/// Each test changes a model of one quad, 2 m east by 4 m north, and stands it on the origin.
class Models : public Sandbox {
 protected:
  Models() {
    json_["images"] = {{{"bufferView", add_view(image_)}, {"mimeType", "image/png"}}};
    attribute("POSITION") = add(corners_, "VEC3");
    attribute("NORMAL") = add(Floats{0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0}, "VEC3");
    attribute("TEXCOORD_0") = add(Floats{0, 0, 1, 0, 0, 1, 1, 1}, "VEC2");
    primitive()["indices"] = add(std::vector<std::uint8_t>{0, 1, 2, 2, 1, 3}, "SCALAR", 5121);
  }

  std::size_t add_view(std::string_view bytes) {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    json_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
    binary_ += bytes;
    json_["buffers"] = {{{"byteLength", binary_.size()}}};
    return json_["bufferViews"].size() - 1;
  }

  template <class T>
  std::size_t add(const std::vector<T>& numbers, const std::string& type, int code = 5126,
                  bool is_normalized = false) {
    const std::size_t width = type == "SCALAR" ? 1
                              : type == "MAT4" ? 16
                                               : std::stoul(type.substr(3));
    const std::size_t view = add_view(bytes_of<T>(numbers));
    json_["accessors"].push_back({{"bufferView", view},
                                  {"type", type},
                                  {"componentType", code},
                                  {"count", numbers.size() / width},
                                  {"normalized", is_normalized}});
    return json_["accessors"].size() - 1;
  }

  Json& primitive() { return json_["meshes"][0]["primitives"][0]; }
  Json& attribute(const char* name) { return primitive()["attributes"][name]; }
  Json& node() { return json_["nodes"][0]; }
  Json& material() { return json_["materials"][0]; }

  std::string rules(std::string_view parts) {
    write("m.glb", glb_bytes(json_, binary_));
    return fmt::format(R"(road R {{ along = place({}, point()) }}
      world W {{ roads = [route {{ preset = R, points = [[30m, 0m], [30m, 50m]] }}] }})",
                       parts);
  }

  Object load(std::string_view parts = R"(mesh("m.glb"))", const Words& options = {}) {
    const Scene scene = build(rules(parts), options);
    faces_ = scene.faces({"structure"});
    return scene.with_role("structure").at(0);
  }

  std::string refused() { return refusal(rules(R"(mesh("m.glb"))")); }

  /// Of the latest load, seen from above.
  void expect_covers(const Vec2& low, const Vec2& high, double area) const {
    EXPECT_LT((xy(bounds_of(faces_).min()) - low).norm(), 1e-3) << bounds_of(faces_).min();
    EXPECT_LT((xy(bounds_of(faces_).max()) - high).norm(), 1e-3) << bounds_of(faces_).max();
    EXPECT_NEAR(area_of(faces_), area, 1e-2);
  }

  static Json written_material() {
    const Glb file("out.glb");
    for (const Json& material : file.json["materials"]) {
      if (material["name"] == "Kit") return material;
    }
    return {};
  }

  const Floats corners_ = {0, 0, 0, 2, 0, 0, 0, 0, -4, 2, 0, -4};
  const std::string image_ = encode_png(std::vector<std::uint8_t>(16, 90), 4, 1);
  const char* const piece_ = R"(mesh("m.glb", node: "piece"))";
  Json json_ = Json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "piece", "mesh": 0}],
    "meshes": [{"primitives": [{"material": 0}]}], "textures": [{"source": 0}],
    "materials": [{"name": "Kit", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})");
  std::string binary_;
  Faces faces_;
};

TEST_F(Models, StripsAndFansAreTriangles) {
  primitive().erase("indices");
  primitive()["mode"] = 5;
  load();
  expect_covers({0, 0}, {2, 4}, 8);
  primitive()["indices"] = add(std::vector<std::uint16_t>{0, 1, 3, 2}, "SCALAR", 5123);
  primitive()["mode"] = 6;
  load();
  expect_covers({0, 0}, {2, 4}, 8);
}

TEST_F(Models, NodesNeedNoScene) {
  json_["scenes"][0]["nodes"] = Json::array();
  load(piece_);
  expect_covers({0, 0}, {2, 4}, 8);
  json_.erase("scenes");
  json_["nodes"].push_back({{"children", {0}}, {"translation", {1, 0, 0}}});
  load();
  expect_covers({1, 0}, {3, 4}, 8);
}

TEST_F(Models, QuantizedPositionsLieWhereThePlainOnesDo) {
  const std::size_t positions =
      add(std::vector<std::int16_t>{-16384, 0, 32767, 9, 16384, 0, 32767, 9, -16384, 0, -32768, 9,
                                    16384, 0, -32767, 9},
          "VEC4", 5122, true);
  json_["accessors"][positions]["type"] = "VEC3";
  json_["bufferViews"].back()["byteStride"] = 8;
  attribute("POSITION") = positions;
  node().update({{"translation", {1, 0, -2}}, {"scale", {2, 2, 2}}});
  json_["extensionsRequired"] = {"KHR_mesh_quantization"};
  load(piece_);
  expect_covers({0, 0}, {2, 4}, 8);
}

TEST_F(Models, MirroredAndFlattenedNodesFaceUp) {
  node()["matrix"] = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1};
  attribute("TANGENT") = add(Floats{0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1}, "VEC4");
  material()["normalTexture"] = {{"index", 0}};
  EXPECT_EQ(load().tangents.at(0), Eigen::Vector4d(0, 0, 1, -1));
  expect_covers({3, 0}, {5, 4}, 8);
  primitive()["attributes"].erase("NORMAL");
  EXPECT_EQ(load().normals.at(0), Vec3(0, 0, 1));
  node() = {{"mesh", 0}, {"scale", {1, 0, 1}}};
  load();
  expect_covers({0, 0}, {2, 4}, 8);
}

TEST_F(Models, FacesAreKeptWhateverTheirNormals) {
  attribute("NORMAL") = add(Floats{1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0}, "VEC3");
  EXPECT_EQ(load().normals.at(0), Vec3(1, 0, 0));
  expect_covers({0, 0}, {2, 4}, 8);
}

TEST_F(Models, SparseMorphTargetsHaveTheirDefaultWeights) {
  Json sparse = {{"count", 2}};
  sparse["indices"] = {{"bufferView", add_view("\1\3")}, {"componentType", 5121}};
  sparse["values"]["bufferView"] = add_view(bytes_of<float>(Floats{4, 0, 0, 4, 0, 0}));
  primitive()["targets"] = {{{"POSITION", json_["accessors"].size()}}};
  json_["accessors"].push_back(
      {{"type", "VEC3"}, {"componentType", 5126}, {"count", 4}, {"sparse", sparse}});
  json_["meshes"][0]["weights"] = {0.5};
  load();
  expect_covers({0, 0}, {4, 4}, 16);
  node()["weights"] = {1};
  load();
  expect_covers({0, 0}, {6, 4}, 24);
}

TEST_F(Models, ASkinHasItsJointsPoseAndNotItsNodes) {
  attribute("JOINTS_0") =
      add(std::vector<std::uint8_t>{0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0}, "VEC4", 5121);
  attribute("WEIGHTS_0") =
      add(Floats{1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0}, "VEC4");
  const std::size_t inverses = add(Floats{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                                          1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -2, 0, 0, 1},
                                   "MAT4");
  json_["skins"] = {{{"joints", {1, 2}}, {"inverseBindMatrices", inverses}}};
  node().update({{"skin", 0}, {"translation", {50, 0, 0}}});
  json_["nodes"].push_back({{"translation", {1, 0, 0}}, {"children", {2}}});
  json_["nodes"].push_back({{"translation", {6, 0, 0}}});
  load();
  expect_covers({1, 0}, {5, 4}, 16);
}

TEST_F(Models, EachGpuInstanceIsThere) {
  const std::size_t places = add(Floats{0, 0, 0, 5, 0, 0}, "VEC3");
  node()["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = places;
  node()["scale"] = {2, 1, 1};
  load();
  expect_covers({0, 0}, {14, 4}, 32);
}

TEST_F(Models, ATextureTransformMovesIntoTheUvsIfAllMapsShareIt) {
  const Json transform = {{"offset", {0, 1}}, {"rotation", pi / 2}, {"scale", {0.5, 0.25}}};
  material()["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"] =
      transform;
  EXPECT_LT((load().uvs.at(3) - Vec2(0.25, 0.5)).norm(), 1e-6);
  EXPECT_FALSE(Glb("out.glb").json.contains("extensionsUsed"));
  material()["normalTexture"] = {{"index", 0}};
  EXPECT_EQ(load().uvs.at(3), Vec2(1, 1));
  EXPECT_EQ(written_material()["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]
                              ["KHR_texture_transform"],
            transform);
}

TEST_F(Models, AThirdUvSetTakesAFreeNumber) {
  attribute("TEXCOORD_2") = add(Floats{0, 0, 5, 0, 0, 5, 5, 5}, "VEC2");
  material()["occlusionTexture"] = {{"index", 0}, {"texCoord", 2}};
  EXPECT_EQ(load().second_uvs.at(3), Vec2(5, 5));
  EXPECT_EQ(written_material()["occlusionTexture"]["texCoord"], 1);
  material()["normalTexture"] = {{"index", 0}, {"texCoord", 1}};
  EXPECT_THAT(refused(), HasSubstr("its material \"Kit\" uses 3 UV sets"));
}

TEST_F(Models, MaterialsAreKeptAndComeBackFromTheCache) {
  material() = Json::parse(R"({"name": "Kit", "alphaMode": "MASK", "alphaCutoff": 0.25,
    "doubleSided": true, "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 0},
    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}, "metallicFactor": 0.5},
    "normalTexture": {"index": 0, "scale": 0.1}, "occlusionTexture": {"index": 0, "strength": 0.3},
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4},
      "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0], "sheenColorTexture": {"index": 0, "texCoord": 1}}}})");
  json_["samplers"] = {
      {{"magFilter", 9728}, {"minFilter", 9984}, {"wrapS", 33071}, {"wrapT", 33648}}};
  json_["textures"][0]["sampler"] = 0;
  attribute("TEXCOORD_1") = add(Floats{0, 0, 5, 0, 0, 5, 5, 5}, "VEC2");
  EXPECT_EQ(load(piece_, {"--cache", "cache"}).second_uvs.at(3), Vec2(5, 5));
  Json written = Glb("out.glb").json;
  const std::size_t texture = written_material()["normalTexture"]["index"];
  Json expected = material().flatten();
  for (const auto& entry : expected.items()) {
    if (entry.key().ends_with("/index")) entry.value() = texture;
  }
  EXPECT_EQ(written_material(), expected.unflatten());
  EXPECT_EQ(written["samplers"][written["textures"][texture]["sampler"].get<std::size_t>()],
            json_["samplers"][0]);

  const std::string first = read_file("out.glb");
  std::filesystem::remove("out.glb");
  load(piece_, {"--cache", "cache"});
  EXPECT_TRUE(read_file("out.glb") == first);
}

TEST_F(Models, ANamelessMaterialWithOnlyDefaultsIsWritten) {
  material() = Json::object();
  EXPECT_EQ(load().material, "Material 0");
}

/// Colours and second UVs are made to follow the first UVs, so any cut must keep them in step.
TEST_F(Models, ColoursAndSecondUvsSurviveBendsAndCuts) {
  attribute("COLOR_0") =
      add(std::vector<std::uint16_t>{0, 0, 77, 65535, 0, 77, 0, 65535, 77, 65535, 65535, 77},
          "VEC3", 5123, true);
  attribute("TEXCOORD_1") = add(Floats{0, 0, 5, 0, 0, 5, 5, 5}, "VEC2");
  const std::string bent =
      fmt::format("bend(span.path, {0}, {0}, {0}, span.width, kit_width: 4m)", piece_);
  write("m.glb", glb_bytes(json_, binary_));
  for (const std::string& style :
       {"parts = " + bent, "damage = 30%, parts = " + bent,
        "parts = clip(" + bent +
            ", span.path.start |> offset(side: 1m), span.path.start |> offset(side: 9m))"}) {
    const Scene scene = build(fmt::format("bridge B {{ {} }}", style));
    std::size_t count = 0;
    for (const Object& part : scene.with_role("structure")) {
      for (std::size_t i = 0; part.material == "Kit" && i < part.uvs.size(); ++i, ++count) {
        const Vec2& uv = part.uvs[i];
        ASSERT_LT((part.second_uvs.at(i) - 5 * uv).norm(), 1e-4) << style;
        ASSERT_LT((part.colours.at(i) - Eigen::Vector4d(uv.x(), uv.y(), 77 / 65535.0, 1)).norm(),
                  1e-5)
            << style;
      }
    }
    EXPECT_GT(count, 20) << style;
  }
}

TEST_F(Models, AGltfNamesFilesAndTheCacheSeesThemChange) {
  json_["buffers"][0]["uri"] = "a+b%20c.bin";
  json_["images"] = {{{"uri", "maps/gr%C3%BCn.png"}}, {{"uri", "unused.png"}}};
  write("kit/m.gltf", "\xef\xbb\xbf" + json_.dump(1));
  write("kit/a+b c.bin", binary_);
  for (const std::string& image : {image_, encode_png(std::vector<std::uint8_t>(4, 7), 2, 1)}) {
    write("kit/maps/grün.png", image);
    EXPECT_EQ(load(R"(mesh("kit/m.gltf"))", {"--cache", "cache"}).texture, image);
    expect_covers({0, 0}, {2, 4}, 8);
  }
  write("m.bin", binary_);
  json_["buffers"][0]["uri"] = "data:application/gltf-buffer;base64," + shell("base64 -w0 m.bin");
  write("kit/m.gltf", json_.dump());
  load(R"(mesh("kit/m.gltf"))");
  expect_covers({0, 0}, {2, 4}, 8);
}

TEST_F(Models, NameNoFileOutsideTheirFolder) {
  write("private.png", image_);
  write("kit/m.glb", "");
  std::filesystem::create_symlink("../private.png", "kit/link.png");
  for (const std::string& uri :
       Words{"../private.png", "%2e%2e/private.png", "link.png", "file:private.png",
             std::filesystem::absolute("private.png")}) {
    json_["images"][0] = {{"uri", uri}};
    write("kit/m.glb", glb_bytes(json_, binary_));
    EXPECT_THAT(refusal(rules(R"(mesh("kit/m.glb"))")), HasSubstr("not in its own folder")) << uri;
  }
}

TEST_F(Models, WhatCannotBeUsedIsRefusedWithTheReason) {
  const Json good = json_;
  for (const auto& [place, value, reason] : std::vector<std::tuple<const char*, Json, const char*>>{
           {"/extensionsRequired/0", "KHR_draco_mesh_compression", "needs the extension KHR_draco"},
           {"/asset/version", "1.0", "is not glTF 2.0"},
           {"/meshes/0/primitives/0/mode", 1, "has points or lines"},
           {"/accessors/0/count", 3, "names a vertex or joint that is not there"},
           {"/accessors/0/count", 900, "is cut short"},
           {"/accessors/3/count", 90'000'000, "has more triangles than the limit"},
           {"/nodes/0/children/0", 0, "has more than 100000 nodes"},
           {"/nodes/0/name", 7, "is damaged"},
           {"/nodes/0/mesh", 7, "refers to meshes[7]"}}) {
    json_ = good;
    json_[Json::json_pointer(place)] = value;
    EXPECT_THAT(refused(), HasSubstr(fmt::format("error: cannot use m.glb: it {}", reason)));
  }
}

}  // namespace
}  // namespace wayside::test
