#include "runtime/formats/gltf/chunk.hpp"

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/gltf/godot_hints.hpp"

namespace wayside {
namespace {

constexpr int absent = ChunkContents::absent;

Eigen::AlignedBox3f bounds_of(std::span<const Float3> positions) {
  // Four points at a time fill whole vector registers.
  using Block = Eigen::Array<float, 12, 1>;
  Block low = positions.front().replicate<4, 1>();
  Block high = low;
  std::size_t i = 0;
  for (; i + 4 <= positions.size(); i += 4) {
    Block block;
    std::memcpy(block.data(), static_cast<const void*>(&positions[i]), sizeof(block));
    low = low.min(block);
    high = high.max(block);
  }
  Eigen::AlignedBox3f bounds(low.reshaped(3, 4).rowwise().minCoeff().matrix(),
                             high.reshaped(3, 4).rowwise().maxCoeff().matrix());
  for (; i < positions.size(); ++i) bounds.extend(positions[i]);
  return bounds;
}

const VertexExtras& extras_of(const Mesh& mesh, std::size_t vertex) {
  static const VertexExtras defaults;
  return vertex < mesh.extras.size() ? mesh.extras[vertex] : defaults;
}

/// The direction of growing u at each vertex, and in w the hand that makes the bitangent point up
/// the image, as glTF's normal maps have it. A model's own tangents are kept.
std::vector<Eigen::Vector4f> tangents_of(const Mesh& mesh, int uv_set) {
  const auto uv = [&](std::size_t vertex) -> Float2 {
    return uv_set == 0 ? mesh.uvs[vertex] : extras_of(mesh, vertex).second_uv;
  };
  std::vector<Float3> along_u(mesh.positions.size(), Float3::Zero());
  std::vector<Float3> along_v = along_u;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::span<const std::uint32_t, 3> corners(&mesh.indices[i], 3);
    const Float3 p = mesh.positions[corners[1]] - mesh.positions[corners[0]];
    const Float3 q = mesh.positions[corners[2]] - mesh.positions[corners[0]];
    const Float2 s = uv(corners[1]) - uv(corners[0]);
    const Float2 t = uv(corners[2]) - uv(corners[0]);
    const float hand = s.x() * t.y() < s.y() * t.x() ? -1 : 1;
    for (const std::uint32_t corner : corners) {
      along_u[corner] += (p * t.y() - q * s.y()) * hand;
      along_v[corner] += (q * s.x() - p * t.x()) * hand;
    }
  }
  std::vector<Eigen::Vector4f> tangents(along_u.size());
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    const Float3& normal = mesh.normals[i];
    const VertexExtras& own = extras_of(mesh, i);
    const Float3& along = own.hand != 0 ? own.tangent : along_u[i];
    const Float3 flat = along - normal * normal.dot(along);
    const Float3 tangent =
        flat.squaredNorm() > 1e-20F ? flat.normalized() : normal.unitOrthogonal();
    const float hand = normal.cross(tangent).dot(along_v[i]) > 0 ? -1 : 1;
    tangents[i] = {tangent.x(), tangent.y(), tangent.z(), own.hand != 0 ? own.hand : hand};
  }
  return tangents;
}

}  // namespace

void Chunk::reset(std::string name, const Vec3& origin) {
  contents_ = {std::move(name), origin};
  for (std::string& stream : streams_) stream.clear();
  latest_.fill(absent);
}

int Chunk::add_accessor(Stream stream, std::string_view bytes, std::size_t item_size) {
  const auto number = static_cast<std::size_t>(stream);
  std::string& held = streams_[number];
  // Reuse the previous accessor if its bytes are the same, as the UVs and indices of one species'
  // flowers are.
  if (latest_[number] != absent && stream != Stream::vectors) {
    const auto& latest = contents_.accessors[static_cast<std::size_t>(latest_[number])];
    if (latest.item_size == item_size &&
        std::string_view(held).substr(latest.offset, latest.count * item_size) == bytes)
      return latest_[number];
  }
  contents_.accessors.push_back({stream, held.size(), bytes.size() / item_size, item_size});
  held.append(bytes);
  held.resize((held.size() + 3) / 4 * 4);
  contents_.stream_sizes[number] = held.size();
  return latest_[number] = static_cast<int>(contents_.accessors.size()) - 1;
}

ChunkContents::Primitive Chunk::add_primitive(const Mesh& mesh, const Material& material) {
  const auto add = [&]<class T>(Stream stream, const std::vector<T>& items) {
    return add_accessor(stream, bytes_of<T>(items), sizeof(T));
  };
  ChunkContents::Primitive primitive{.positions = add(Stream::vectors, mesh.positions),
                                     .material = &material};
  const Eigen::AlignedBox3f bounds = contents_.accessors.back().bounds = bounds_of(mesh.positions);
  if (!bounds.sizes().allFinite())
    throw Error("a mesh is too large for its positions to be written");
  primitive.normals = add(Stream::vectors, mesh.normals);

  if (material.tile != 1) {
    const auto per_metre = static_cast<float>(1 / material.tile);
    tiled_uvs_.resize(mesh.uvs.size());
    std::ranges::transform(mesh.uvs, tiled_uvs_.begin(),
                           [&](const Float2& uv) -> Float2 { return uv * per_metre; });
  }
  primitive.uvs = add(Stream::uvs, material.tile != 1 ? tiled_uvs_ : mesh.uvs);
  if (!mesh.colours.empty()) primitive.colours = add(Stream::colours, mesh.colours);
  if (!mesh.extras.empty()) add_extras(mesh, primitive);
  if (material.normal_map.texture != nullptr ||
      (!material.extensions.empty() && extras_of(mesh, 0).hand != 0))
    primitive.tangents = add(Stream::fours, tangents_of(mesh, material.normal_map.uv_set));

  primitive.indices = add_indices(mesh.indices, mesh.positions.size());
  return primitive;
}

/// Colours that are all white, and second UVs that are all zero and unused, are left out.
void Chunk::add_extras(const Mesh& mesh, ChunkContents::Primitive& primitive) {
  std::vector<Float4> colours;
  std::vector<Float2> uvs;
  bool has_colours = false;
  bool has_uvs = false;
  each_map(*primitive.material, [&](const TextureMap& map) { has_uvs |= map.uv_set == 1; });
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const VertexExtras& own = extras_of(mesh, i);
    has_colours |= !colours.emplace_back(own.colour.cwiseMax(0.0F).cwiseMin(1.0F)).isOnes(0);
    has_uvs |= !uvs.emplace_back(own.second_uv).isZero(0);
  }
  if (has_colours)
    primitive.colours = add_accessor(Stream::fours, bytes_of<Float4>(colours), sizeof(Float4));
  if (has_uvs)
    primitive.second_uvs = add_accessor(Stream::uvs, bytes_of<Float2>(uvs), sizeof(Float2));
}

Float3 Chunk::colour(const ChunkContents::Primitive& primitive, std::size_t vertex) const {
  if (primitive.colours == absent) return Float3::Ones();
  if (accessor_of(primitive.colours).stream == Stream::fours)
    return item<Float4>(primitive.colours, vertex).head<3>();
  const auto bytes = item<Rgba>(primitive.colours, vertex);
  return Float3(bytes[0], bytes[1], bytes[2]) / 255;
}

int Chunk::add_indices(const std::vector<std::uint32_t>& indices, std::size_t vertices) {
  // The index 65535 is reserved.
  if (vertices > 65535) return add_accessor(Stream::indices, bytes_of<std::uint32_t>(indices), 4);
  short_indices_.assign(indices.begin(), indices.end());
  return add_accessor(Stream::indices, bytes_of<std::uint16_t>(short_indices_), 2);
}

void Chunk::link_lod(int mesh, int lod) {
  ChunkContents::SharedMesh& full = contents_.meshes[static_cast<std::size_t>(mesh)];
  ChunkContents::SharedMesh& lower = contents_.meshes[static_cast<std::size_t>(lod)];
  full.lods.push_back(lod);
  lower.name = full.name + "_LOD" + std::to_string(full.lods.size());
  lower.role = "lod";
  lower.rule = full.rule;
}

void Chunk::add_lod(int mesh, std::span<const LabelledMesh* const> parts) {
  if (mesh == absent) return;
  if (const int lod = add_mesh({}, parts); lod != absent) link_lod(mesh, lod);
}

void Chunk::add_lod(int mesh, const std::vector<std::uint32_t>& indices) {
  ChunkContents::Primitive part =
      contents_.meshes[static_cast<std::size_t>(mesh)].primitives.front();
  part.indices = add_indices(indices, count(part.positions));
  contents_.meshes.push_back({.name = {}, .primitives = {part}, .triangles = indices.size() / 3});
  link_lod(mesh, static_cast<int>(contents_.meshes.size()) - 1);
}

void Chunk::add_collider(int mesh, std::string_view suffix) {
  // Transparent, so that the collider is invisible even in an importer that ignores the suffix.
  static const Material unseen{.name = "Collider", .alpha_mode = "MASK", .alpha = 0};
  const ChunkContents::SharedMesh& full = contents_.meshes[static_cast<std::size_t>(mesh)];
  const ChunkContents::Primitive& part = full.primitives.front();
  contents_.meshes.push_back(
      {full.name + std::string(suffix),
       "collider",
       full.rule,
       {{.positions = part.positions, .indices = part.indices, .material = &unseen}},
       full.bounds,
       full.triangles});
  place(static_cast<int>(contents_.meshes.size()) - 1, {origin()});
}

void Chunk::fit_to(const Target& target, bool has_lod_nodes) {
  if (target.has_instancing) instance_copies();
  contents_.is_turned = target.is_turned;
  contents_.is_for_godot = target.name == "godot";
  contents_.has_lod_nodes = has_lod_nodes;
  for (ChunkContents::SharedMesh& mesh : contents_.meshes) {
    if (!mesh.lods.empty()) mesh.name += "_LOD0";
    for (const int number : mesh.lods) {
      ChunkContents::SharedMesh& lod = contents_.meshes[static_cast<std::size_t>(number)];
      lod.copies = mesh.copies;
      lod.instances = mesh.instances;
    }
  }
}

void Chunk::restore(const ChunkContents& contents, std::string_view body) {
  contents_ = contents;
  for (std::size_t i = 0; i < stream_count; ++i) {
    streams_[i] = body.substr(0, contents.stream_sizes[i]);
    body.remove_prefix(streams_[i].size());
  }
  contents_.nodes.resize(body.size() / sizeof(ChunkContents::Node));
  body.copy(static_cast<char*>(static_cast<void*>(contents_.nodes.data())),
            contents_.nodes.size() * sizeof(ChunkContents::Node));
}

int Chunk::add_mesh(std::string name, std::span<const LabelledMesh* const> parts) {
  ChunkContents::SharedMesh shared{mesh_name_without_hints(std::move(name)),
                                   parts.front()->label.role, parts.front()->label.rule};
  for (const LabelledMesh* part : parts) {
    if (part->mesh.indices.empty()) continue;
    const auto& primitive =
        shared.primitives.emplace_back(add_primitive(part->mesh, *part->label.material));
    shared.bounds.extend(contents_.accessors[static_cast<std::size_t>(primitive.positions)].bounds);
    shared.triangles += part->mesh.indices.size() / 3;
  }
  if (shared.primitives.empty()) return absent;
  contents_.meshes.push_back(std::move(shared));
  return static_cast<int>(contents_.meshes.size()) - 1;
}

void Chunk::place(int mesh, const Placement& placement) {
  if (mesh == absent) return;
  contents_.nodes.push_back({mesh, placement});
  ChunkContents::SharedMesh& shared = contents_.meshes[static_cast<std::size_t>(mesh)];
  ++shared.copies;
  const Eigen::AlignedBox3f& local = shared.bounds;
  Vec3 low(local.min().x(), -local.max().z(), local.min().y());
  Vec3 high(local.max().x(), -local.min().z(), local.max().y());
  if (placement.turn != 0) {
    high.head<2>().setConstant(xy(high.cwiseMax(-low)).norm());
    low.head<2>() = -xy(high);
  }
  contents_.bounds.extend(placement.position + low * placement.scale)
      .extend(placement.position + high * placement.scale);
}

void Chunk::instance_copies() {
  struct Copies {
    std::vector<Float3> translations;
    std::vector<std::array<float, 4>> rotations;
    std::vector<Float3> scales;
  };
  std::vector<Copies> by_mesh(contents_.meshes.size());
  std::erase_if(contents_.nodes, [&](const ChunkContents::Node& node) {
    const auto mesh = static_cast<std::size_t>(node.mesh);
    if (contents_.meshes[mesh].copies < 2) return false;
    const Eigen::Vector2f half_turn = direction(node.placement.turn / 2).cast<float>();
    by_mesh[mesh].translations.push_back(gltf_from_map(node.placement.position - origin()));
    by_mesh[mesh].rotations.push_back({0, half_turn.y(), 0, half_turn.x()});
    by_mesh[mesh].scales.emplace_back(Float3::Constant(static_cast<float>(node.placement.scale)));
    return true;
  });
  const auto add = [&]<class T>(const std::vector<T>& items) {
    return add_accessor(Stream::instances, bytes_of<T>(items), sizeof(T));
  };
  for (std::size_t mesh = 0; mesh < by_mesh.size(); ++mesh) {
    const auto& [translations, rotations, scales] = by_mesh[mesh];
    if (translations.empty()) continue;
    contents_.meshes[mesh].instances = {add(translations), add(rotations), add(scales)};
    contents_.nodes.push_back({static_cast<int>(mesh), {origin()}});
  }
}

std::array<std::string_view, stream_count> Chunk::streams() const {
  std::array<std::string_view, stream_count> views;
  std::ranges::copy(streams_, views.begin());
  return views;
}

}  // namespace wayside
