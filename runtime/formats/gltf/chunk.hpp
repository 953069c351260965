#pragma once

#include <cstring>
#include <string>

#include "runtime/formats/output/target.hpp"
#include "runtime/geometry/mesh_set.hpp"

namespace wayside {

/// The byte streams of a chunk, each of which becomes one glTF buffer view.
enum class Stream : std::uint8_t { vectors, uvs, colours, fours, indices, instances };
inline constexpr std::size_t stream_count = 6;

/// What a chunk holds, without its bytes.
struct ChunkContents {
  static constexpr int absent = -1;

  struct Accessor {
    Stream stream;
    std::size_t offset;
    std::size_t count;
    std::size_t item_size;            ///< In bytes.
    Eigen::AlignedBox3f bounds = {};  ///< Of positions; else empty.
  };
  struct Primitive {
    int positions = absent;
    int normals = absent;
    int uvs = absent;
    int second_uvs = absent;
    int colours = absent;  ///< Bytes, or floats for a designer's model.
    int tangents = absent;
    int indices = absent;
    const Material* material = nullptr;
  };
  struct SharedMesh {
    std::string name;
    std::string_view role = {};
    std::string_view rule = {};
    std::vector<Primitive> primitives = {};
    Eigen::AlignedBox3f bounds = {};
    std::size_t triangles = 0;
    std::size_t copies = 0;
    /// If the GPU places its copies: the accessors of their translations, rotations and scales.
    std::array<int, 3> instances = {absent, absent, absent};
    /// Its lower levels of detail, finest first. They have no nodes here, and stand where it does.
    std::vector<int> lods = {};
  };
  struct Node {
    int mesh;
    Placement placement;
  };

  std::string name;
  Vec3 origin = Vec3::Zero();  ///< In whole metres.
  std::vector<Accessor> accessors = {};
  std::vector<SharedMesh> meshes = {};
  std::vector<Node> nodes = {};
  std::array<std::size_t, stream_count> stream_sizes = {};
  Eigen::AlignedBox3d bounds = {};  ///< In map axes.
  bool is_turned = false;           ///< See `Target::is_turned`.
  bool is_for_godot = false;
  bool has_lod_nodes = false;  ///< Whether its file lists lower levels by `MSFT_lod`.

  [[nodiscard]] std::size_t triangles() const {
    std::size_t count = 0;
    for (const SharedMesh& mesh : meshes) count += mesh.triangles * mesh.copies;
    return count;
  }
};

/// One chunk being filled. Its memory is reused for the next.
class Chunk {
 public:
  void reset(std::string name, const Vec3& origin);

  /// Adds a mesh with a primitive for each part, which have one role and rule, and returns its
  /// number; `absent` if they have no triangles.
  int add_mesh(std::string name, std::span<const LabelledMesh* const> parts);
  void place(int mesh, const Placement& placement);

  /// Gives a mesh its next lower level of detail.
  void add_lod(int mesh, std::span<const LabelledMesh* const> parts);

  // These two add a level of detail or a collider that shares a mesh's vertices. The mesh must have
  // one primitive and one node.
  void add_lod(int mesh, const std::vector<std::uint32_t>& indices);
  void add_collider(int mesh, std::string_view suffix);

  /// The last step, after which nothing may be added.
  void fit_to(const Target& target, bool has_lod_nodes);
  /// Refills the chunk from the cache. `body` is its streams, and then its nodes.
  void restore(const ChunkContents& contents, std::string_view body);

  [[nodiscard]] std::size_t count(int accessor) const { return accessor_of(accessor).count; }
  template <class T>
  [[nodiscard]] T item(int accessor, std::size_t number) const {
    const ChunkContents::Accessor& from = accessor_of(accessor);
    T value;
    std::memcpy(static_cast<void*>(&value),
                &streams_[static_cast<std::size_t>(from.stream)][from.offset + number * sizeof(T)],
                sizeof(T));
    return value;
  }
  [[nodiscard]] std::uint32_t index(int accessor, std::size_t number) const {
    return accessor_of(accessor).item_size == 2 ? item<std::uint16_t>(accessor, number)
                                                : item<std::uint32_t>(accessor, number);
  }

  /// White if the primitive has no colours.
  [[nodiscard]] Float3 colour(const ChunkContents::Primitive& primitive, std::size_t vertex) const;

  [[nodiscard]] const Vec3& origin() const { return contents_.origin; }
  [[nodiscard]] const ChunkContents& contents() const { return contents_; }
  [[nodiscard]] std::array<std::string_view, stream_count> streams() const;

 private:
  [[nodiscard]] const ChunkContents::Accessor& accessor_of(int number) const {
    return contents_.accessors[static_cast<std::size_t>(number)];
  }
  /// Turns the nodes of each mesh that has several into GPU instances.
  void instance_copies();
  void link_lod(int mesh, int lod);
  void add_extras(const Mesh& mesh, ChunkContents::Primitive& primitive);
  int add_indices(const std::vector<std::uint32_t>& indices, std::size_t vertices);
  int add_accessor(Stream stream, std::string_view bytes, std::size_t item_size);
  ChunkContents::Primitive add_primitive(const Mesh& mesh, const Material& material);

  ChunkContents contents_;
  std::array<std::string, stream_count> streams_;
  std::array<int, stream_count> latest_ = {};
  std::vector<std::uint16_t> short_indices_;
  std::vector<Float2> tiled_uvs_;
};

}  // namespace wayside
