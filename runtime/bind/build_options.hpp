#pragma once

#include <filesystem>
#include <functional>

#include "runtime/formats/output/manifest.hpp"

namespace wayside {

struct BuildOptions {
  std::filesystem::path output = {};  ///< A `.glb` file, or else a folder.
  std::uint64_t seed = 0;
  std::size_t count = 1;  ///< How many specimens of a flower, road or bridge.
  std::size_t first = 0;  ///< The number of the first of those.
  int threads = 0;        ///< 0 for one on each core.
  const Target* target = targets.data();
  std::optional<int> lods = {};  ///< Lower levels of detail, if not as many as the target has.
  std::optional<Shard> shard = {};
  std::filesystem::path cache = {};                      ///< A folder; empty for none.
  std::uintmax_t cache_size = std::uintmax_t{4} << 30U;  ///< In bytes.
  std::filesystem::path depfile = {};                    ///< Empty for none.
  bool warnings_are_errors = false;
  /// Is given a place in each town, and one arm of the cross that its street field makes there.
  std::function<void(const Vec3& place, const Vec2& arm)> on_street_field = {};
  /// Called when all inputs are read, and no file has changed yet. It may throw.
  std::function<void()> before_commit = {};
  /// Called from any thread, after each chunk.
  std::function<void(std::size_t done, std::size_t total)> on_progress = {};
  /// Replaces and removes files in the output folder that were edited, or that no build wrote.
  bool force = false;
};

struct BuildReport {
  struct Stage {
    std::string name;
    double seconds;
    double serial_seconds = seconds;  ///< On one thread, as estimated from processor time.
  };
  std::vector<Stage> stages;

  std::size_t triangles = 0;
  std::size_t chunks = 0;
  std::size_t cached_chunks = 0;
};

}  // namespace wayside
