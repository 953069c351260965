#pragma once

#include <filesystem>
#include <optional>

#include "runtime/formats/chunk.hpp"
#include "runtime/formats/heightmap.hpp"
#include "runtime/formats/projection.hpp"

namespace wayside {

inline constexpr const char* manifest_name = "manifest.json";

inline constexpr const char* roads_name = "roads.json";

struct HeightmapEntry {
  Lattice lattice;
  HeightmapFormat format;
};

/// What a manifest says besides what the chunks do.
struct Summary {
  std::string rule;
  std::uint64_t seed = 0;
  Vec2 origin = Vec2::Zero();  ///< The terrain's south-west corner.
  std::optional<HeightmapEntry> heightmap = {};
  MapFrame frame = {};

  // For a picture: what is best seen close up, and a driver's place and the one ahead of it.
  Eigen::AlignedBox3d focus = {};
  std::optional<std::array<Vec3, 2>> drive = {};
};

std::string write_manifest(const Summary& summary, std::span<const ChunkContents> chunks,
                           const std::vector<std::string>& files);

/// The files that a manifest lists, with itself. None if it is missing or is not one of ours.
std::vector<std::string> files_in_manifest(const std::filesystem::path& manifest);

}  // namespace wayside
