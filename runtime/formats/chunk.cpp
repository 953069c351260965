#include "runtime/formats/chunk.hpp"

#include "runtime/formats/files.hpp"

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

/// The direction of growing u at each vertex, and in w the hand that makes the bitangent point up
/// the image, as glTF's normal maps have it.
std::vector<Eigen::Vector4f> tangents_of(const Mesh& mesh) {
  std::vector<Float3> along_u(mesh.positions.size(), Float3::Zero());
  std::vector<Float3> along_v = along_u;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::span<const std::uint32_t, 3> corners(&mesh.indices[i], 3);
    const Float3 p = mesh.positions[corners[1]] - mesh.positions[corners[0]];
    const Float3 q = mesh.positions[corners[2]] - mesh.positions[corners[0]];
    const Float2 s = mesh.uvs[corners[1]] - mesh.uvs[corners[0]];
    const Float2 t = mesh.uvs[corners[2]] - mesh.uvs[corners[0]];
    const float hand = s.x() * t.y() < s.y() * t.x() ? -1 : 1;
    for (const std::uint32_t corner : corners) {
      along_u[corner] += (p * t.y() - q * s.y()) * hand;
      along_v[corner] += (q * s.x() - p * t.x()) * hand;
    }
  }
  std::vector<Eigen::Vector4f> tangents(along_u.size());
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    const Float3& normal = mesh.normals[i];
    const Float3 flat = along_u[i] - normal * normal.dot(along_u[i]);
    const Float3 tangent =
        flat.squaredNorm() > 1e-20F ? flat.normalized() : normal.unitOrthogonal();
    tangents[i] = {tangent.x(), tangent.y(), tangent.z(),
                   normal.cross(tangent).dot(along_v[i]) > 0 ? -1.0F : 1.0F};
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
  // Flowers of one species have the same UVs and triangles.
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
    throw Problem("a mesh is too large for its positions to be written");
  primitive.normals = add(Stream::vectors, mesh.normals);

  if (material.tile != 1) {
    const auto per_metre = static_cast<float>(1 / material.tile);
    tiled_uvs_.resize(mesh.uvs.size());
    std::ranges::transform(mesh.uvs, tiled_uvs_.begin(),
                           [&](const Float2& uv) -> Float2 { return uv * per_metre; });
  }
  primitive.uvs = add(Stream::uvs, material.tile != 1 ? tiled_uvs_ : mesh.uvs);
  if (!mesh.colours.empty()) primitive.colours = add(Stream::colours, mesh.colours);
  if (material.normal_map != nullptr) primitive.tangents = add(Stream::fours, tangents_of(mesh));

  primitive.indices = add_indices(mesh.indices, mesh.positions.size());
  return primitive;
}

int Chunk::add_indices(const std::vector<std::uint32_t>& indices, std::size_t vertices) {
  // The index 65535 is reserved.
  if (vertices > 65535) return add_accessor(Stream::indices, bytes_of<std::uint32_t>(indices), 4);
  short_indices_.assign(indices.begin(), indices.end());
  return add_accessor(Stream::indices, bytes_of<std::uint16_t>(short_indices_), 2);
}

void Chunk::add_lod(int mesh, const std::vector<std::uint32_t>& indices) {
  ChunkContents::SharedMesh& full = contents_.meshes[static_cast<std::size_t>(mesh)];
  ChunkContents::SharedMesh lod{full.name + "_LOD" + std::to_string(full.lods.size() + 1),
                                "lod",
                                full.rule,
                                full.primitives,
                                full.bounds,
                                indices.size() / 3,
                                1};
  lod.primitives.front().indices = add_indices(indices, count(lod.primitives.front().positions));
  full.lods.push_back(static_cast<int>(contents_.meshes.size()));
  contents_.meshes.push_back(std::move(lod));
}

void Chunk::add_collider(int mesh, std::string_view suffix) {
  // An importer that does not know the suffix then draws nothing.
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

void Chunk::fit_to(const Target& target) {
  if (target.has_instancing) instance_copies();
  contents_.is_turned = target.is_turned;
  for (ChunkContents::SharedMesh& mesh : contents_.meshes) {
    if (!mesh.lods.empty()) mesh.name += "_LOD0";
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
  ChunkContents::SharedMesh shared{std::move(name), parts.front()->label.role,
                                   parts.front()->label.rule};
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
    high.head<2>().setConstant(plan(high.cwiseMax(-low)).norm());
    low.head<2>() = -plan(high);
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
