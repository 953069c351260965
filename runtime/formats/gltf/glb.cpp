#include "runtime/formats/gltf/glb.hpp"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <set>
#include <sstream>
#include <utility>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/gltf/glb_materials.hpp"
#include "runtime/formats/gltf/godot_hints.hpp"

namespace wayside {
namespace {

using tinygltf::Value;

template <class T>
int next_index(const std::vector<T>& items) {
  return static_cast<int>(items.size());
}

/// Zeros up to a multiple of four bytes.
std::string_view padding_after(std::string_view bytes) {
  return {"\0\0\0", (4 - bytes.size() % 4) % 4};
}

constexpr const char* instancing = "EXT_mesh_gpu_instancing";
constexpr const char* levels = "MSFT_lod";

template <class Floats>
std::vector<double> doubles(const Floats& floats) {
  return {floats.begin(), floats.end()};
}

/// Describes chunks to tinygltf. The binary data is only counted: tinygltf would copy it twice.
class Describer {
 public:
  explicit Describer(std::span<const ChunkContents> chunks) : textures_(textures_of(chunks)) {
    model_.asset.generator = "Wayside";
    model_.defaultScene = 0;
    model_.scenes.emplace_back().name = "Wayside";
    std::size_t nodes = 0;
    for (const ChunkContents& chunk : chunks) nodes += chunk.nodes.size() + 1;
    model_.nodes.reserve(nodes);
    for (const ChunkContents& chunk : chunks) {
      if (!chunk.meshes.empty()) add_chunk(chunk);
    }
  }

  void add_images(bool self_contained) {
    for (const Texture* texture : textures_) {
      tinygltf::Image& image = model_.images.emplace_back();
      image.name = texture->file_name.substr(0, texture->file_name.rfind('.'));
      image.mimeType = texture->media_type;
      if (self_contained || texture->is_decal) {
        image.bufferView = add_view(texture->bytes.size());
      } else {
        image.uri = texture->file_name;
      }
    }
  }

  [[nodiscard]] std::size_t binary_size() const { return binary_size_; }

  [[nodiscard]] std::string json() const {
    tinygltf::TinyGLTF writer;
    writer.SetImageWriter(nullptr, nullptr);
    std::ostringstream stream;
    writer.WriteGltfSceneToStream(&model_, stream, false, false);
    std::string text = std::move(stream).str();
    // tinygltf takes a buffer's length only from bytes that it holds, which is the copy that we
    // avoid, and parsing its text again for one member would slow every build. So that is appended.
    text.resize(text.rfind('}'));
    if (binary_size_ > 0) text += fmt::format(R"(,"buffers":[{{"byteLength":{}}}])", binary_size_);
    return text + '}';
  }

 private:
  int add_view(std::size_t size) {
    tinygltf::BufferView& view = model_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = binary_size_;
    view.byteLength = size;
    binary_size_ += (size + 3) / 4 * 4;
    return next_index(model_.bufferViews) - 1;
  }

  void add_accessors(const ChunkContents& chunk) {
    std::array<int, stream_count> views = {};
    for (std::size_t i = 0; i < stream_count; ++i) {
      if (chunk.stream_sizes[i] > 0) views[i] = add_view(chunk.stream_sizes[i]);
    }
    for (const ChunkContents::Accessor& given : chunk.accessors) {
      tinygltf::Accessor& accessor = model_.accessors.emplace_back();
      accessor.bufferView = views[static_cast<std::size_t>(given.stream)];
      accessor.byteOffset = given.offset;
      accessor.count = given.count;
      tinygltf::BufferView& view =
          model_.bufferViews[static_cast<std::size_t>(accessor.bufferView)];
      if (given.stream == Stream::indices) {
        view.target = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
        accessor.type = TINYGLTF_TYPE_SCALAR;
        accessor.componentType = given.item_size == 2 ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT
                                                      : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        continue;
      }
      if (given.stream != Stream::instances) {
        view.target = TINYGLTF_TARGET_ARRAY_BUFFER;
        view.byteStride = given.item_size;
      }
      accessor.normalized = given.stream == Stream::colours;
      accessor.componentType = accessor.normalized ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE
                                                   : TINYGLTF_COMPONENT_TYPE_FLOAT;
      accessor.type = given.item_size == sizeof(Float3)   ? TINYGLTF_TYPE_VEC3
                      : given.item_size == sizeof(Float2) ? TINYGLTF_TYPE_VEC2
                                                          : TINYGLTF_TYPE_VEC4;
      if (given.bounds.isEmpty()) continue;
      accessor.minValues = doubles(given.bounds.min());
      accessor.maxValues = doubles(given.bounds.max());
    }
  }

  void add_mesh(const ChunkContents& chunk, const ChunkContents::SharedMesh& given, int first_mesh,
                int first_accessor) {
    tinygltf::Mesh& mesh = model_.meshes.emplace_back();
    mesh.name = given.name;
    if (!given.lods.empty()) {
      Value::Array lods;
      for (const int lod : given.lods) lods.emplace_back(first_mesh + lod);
      mesh.extras = Value(Value::Object{{"lods", Value(std::move(lods))}});
    }
    for (const ChunkContents::Primitive& part : given.primitives) {
      tinygltf::Primitive& primitive = mesh.primitives.emplace_back();
      primitive.mode = TINYGLTF_MODE_TRIANGLES;
      const std::string& name = part.material->name;
      primitive.material = materials_.index_of(
          *part.material, chunk.is_for_godot ? material_name_without_hints(name) : name);
      primitive.indices = first_accessor + part.indices;
      for (const auto& [semantic, accessor] : {std::pair("POSITION", part.positions),
                                               {"NORMAL", part.normals},
                                               {"TEXCOORD_0", part.uvs},
                                               {"TEXCOORD_1", part.second_uvs},
                                               {"COLOR_0", part.colours},
                                               {"TANGENT", part.tangents}}) {
        if (accessor != ChunkContents::absent)
          primitive.attributes[semantic] = first_accessor + accessor;
      }
    }
  }

  int add_node(const ChunkContents& chunk, const ChunkContents::Node& given, int first_mesh,
               int first_accessor) {
    const ChunkContents::SharedMesh& mesh = chunk.meshes[static_cast<std::size_t>(given.mesh)];
    const Placement& at = given.placement;
    Value::Array lods;
    for (const int lod : mesh.lods) {
      if (!chunk.has_lod_nodes) break;
      lod_nodes_.push_back(add_node(chunk, {lod, at}, first_mesh, first_accessor));
      lods.emplace_back(lod_nodes_.back());
    }
    tinygltf::Node& node = model_.nodes.emplace_back();
    node.name = mesh.name;
    node.mesh = first_mesh + given.mesh;
    node.extras = Value(Value::Object{{"role", Value(std::string(mesh.role))},
                                      {"rule", Value(std::string(mesh.rule))}});
    if (at.position != chunk.origin)
      node.translation = doubles(gltf_from_map(at.position - chunk.origin));
    if (at.turn != 0) node.rotation = {0, std::sin(at.turn / 2), 0, std::cos(at.turn / 2)};
    if (!lods.empty()) {
      node.extensions[levels] = Value(Value::Object{{"ids", Value(lods)}});
      use_extension(model_, levels);
    }
    if (at.scale != 1) node.scale = {at.scale, at.scale, at.scale};
    if (const auto& [translations, rotations, scales] = mesh.instances;
        translations != ChunkContents::absent) {
      using Object = Value::Object;
      const auto accessor = [&](int own) { return Value(first_accessor + own); };
      const Object attributes = {{"TRANSLATION", accessor(translations)},
                                 {"ROTATION", accessor(rotations)},
                                 {"SCALE", accessor(scales)}};
      node.extensions[instancing] = Value(Object{{"attributes", Value(attributes)}});
      // An importer that does not know it would show one copy, and say nothing.
      model_.extensionsRequired = {instancing};
      use_extension(model_, instancing);
    }
    return next_index(model_.nodes) - 1;
  }

  void add_chunk(const ChunkContents& chunk) {
    const int first_accessor = next_index(model_.accessors);
    const int first_mesh = next_index(model_.meshes);
    add_accessors(chunk);
    for (const ChunkContents::SharedMesh& mesh : chunk.meshes)
      add_mesh(chunk, mesh, first_mesh, first_accessor);
    tinygltf::Node root;
    root.name = chunk.name;
    root.translation = {chunk.origin.x(), chunk.origin.z(), 0 - chunk.origin.y()};
    if (chunk.is_turned) {
      root.translation = {0 - chunk.origin.x(), chunk.origin.z(), chunk.origin.y()};
      root.rotation = {0, 1, 0, 0};
    }
    for (const ChunkContents::Node& node : chunk.nodes)
      root.children.push_back(add_node(chunk, node, first_mesh, first_accessor));
    model_.scenes.front().nodes.push_back(next_index(model_.nodes));
    model_.nodes.push_back(std::move(root));
    if (!lod_nodes_.empty()) hide_lod_nodes();
  }

  /// Blender and older Godot draw even nodes that are in no scene, so the nodes of lower levels get
  /// a parent of scale 0. A reader of `MSFT_lod` moves them under the full node's parent, so it is
  /// not affected.
  void hide_lod_nodes() {
    tinygltf::Node parent;
    parent.name = model_.nodes.back().name + " lower levels";
    parent.translation = model_.nodes.back().translation;
    parent.scale = {0, 0, 0};
    parent.children = std::exchange(lod_nodes_, {});
    model_.nodes.push_back(std::move(parent));
  }

  tinygltf::Model model_;
  std::vector<const Texture*> textures_;
  MaterialDescriber materials_{model_, textures_};
  std::vector<int> lod_nodes_;  ///< Of the current chunk.
  std::size_t binary_size_ = 0;
};

void append_words(std::string& bytes, std::initializer_list<std::size_t> words) {
  for (const std::size_t word : words) {
    for (unsigned shift = 0; shift < 32; shift += 8)
      bytes += static_cast<char>(word >> shift & 255U);
  }
}

}  // namespace

std::vector<const Texture*> textures_of(std::span<const ChunkContents> chunks) {
  std::vector<const Texture*> textures;
  std::set<std::string_view> names;
  const auto add = [&](const Texture* texture) {
    if (texture != nullptr && names.insert(texture->file_name).second) textures.push_back(texture);
  };
  for (const ChunkContents& chunk : chunks) {
    for (const ChunkContents::SharedMesh& mesh : chunk.meshes) {
      for (const ChunkContents::Primitive& primitive : mesh.primitives) {
        each_map(*primitive.material, [&](const TextureMap& map) { add(map.texture); });
      }
    }
  }
  return textures;
}

std::vector<std::string_view> glb_tail(std::span<const ChunkContents> chunks, bool self_contained) {
  std::vector<std::string_view> pieces;
  for (const Texture* texture : textures_of(chunks)) {
    if (self_contained || texture->is_decal)
      pieces.insert(pieces.end(), {texture->bytes, padding_after(texture->bytes)});
  }
  return pieces;
}

void check_glb_size(std::size_t bytes) {
  if (bytes > std::numeric_limits<std::uint32_t>::max())
    throw Error("a .glb file ends at 4 GiB, and this needs more; build into a folder");
}

std::string glb_of(const Chunk& chunk, bool self_contained) {
  std::string bytes = glb_head({&chunk.contents(), 1}, self_contained);
  std::vector<std::string_view> pieces = glb_tail({&chunk.contents(), 1}, self_contained);
  const auto streams = chunk.streams();
  pieces.insert(pieces.begin(), streams.begin(), streams.end());
  std::size_t size = bytes.size();
  for (const std::string_view piece : pieces) size += piece.size();
  bytes.reserve(size);
  for (const std::string_view piece : pieces) bytes += piece;
  return bytes;
}

std::string glb_head(std::span<const ChunkContents> chunks, bool self_contained) {
  Describer describer(chunks);
  describer.add_images(self_contained);
  std::string json = describer.json();
  json.append(padding_after(json).size(), ' ');
  const std::size_t binary = describer.binary_size();
  const std::size_t total = 20 + json.size() + (binary > 0 ? 8 + binary : 0);
  check_glb_size(total);

  constexpr std::size_t json_tag = 0x4e4f534a;
  constexpr std::size_t binary_tag = 0x004e4942;
  std::string head = "glTF";
  append_words(head, {2, total, json.size(), json_tag});
  head += json;
  if (binary > 0) append_words(head, {binary, binary_tag});
  return head;
}

}  // namespace wayside
