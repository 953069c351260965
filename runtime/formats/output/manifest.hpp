#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "runtime/formats/files/file_hash.hpp"
#include "runtime/formats/gltf/chunk.hpp"
#include "runtime/formats/output/target.hpp"
#include "runtime/formats/projection.hpp"
#include "runtime/geometry/random.hpp"

namespace wayside {

inline constexpr const char* manifest_name = "manifest.json";
inline constexpr const char* roads_name = "roads.json";

struct HeightmapEntry {
  Lattice lattice;
  HeightmapFormat format;
};

/// One of several builds that each make some of a world's chunks.
struct Shard {
  std::size_t number = 1;  ///< From 1.
  std::size_t count = 1;

  [[nodiscard]] bool holds(std::size_t chunk) const { return chunk % count == number - 1; }
};

/// What a manifest says about the build as a whole.
struct Summary {
  std::string rule;
  std::uint64_t seed = 0;
  Vec2 origin = Vec2::Zero();  ///< The terrain's south-west corner.
  std::optional<HeightmapEntry> heightmap = {};
  MapFrame frame = {};
  std::string_view target = "any";
  std::optional<Shard> shard = {};
  Key world = 0;  ///< The same in all shards of one build.

  // For `wayside render`: what a close-up should show, and a driver's position and aim.
  Eigen::AlignedBox3d focus = {};
  std::optional<std::array<Vec3, 2>> drive = {};
};

struct FileEntry {
  std::uintmax_t size;
  Key hash;
};
using FileEntries = std::map<std::string, FileEntry>;

/// `chunks` lists every chunk of the build, in order. Those without meshes are not written.
std::string write_manifest(const Summary& summary, std::span<const ChunkContents> chunks,
                           const FileEntries& files);

/// The files that a manifest lists, with itself. None if it is missing or is not one of ours.
WrittenFiles files_in_manifest(const std::filesystem::path& manifest);

/// A file of a shard, and what the shard's manifest says of it.
struct ShardFile {
  std::filesystem::path path;
  std::uintmax_t size;
  std::optional<Key> hash;
};

/// Gives the manifest of the whole build. `take` is given each of its files, and answers with the
/// file's hash. Throws an `Error` unless the folders hold each shard of one build, once.
std::string join_manifests(
    std::span<const std::filesystem::path> shards,
    const std::function<Key(const std::string& name, const ShardFile& file)>& take);

}  // namespace wayside
