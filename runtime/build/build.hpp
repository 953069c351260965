#pragma once

#include <filesystem>
#include <functional>

#include "runtime/formats/manifest.hpp"
#include "runtime/graph/program.hpp"

namespace wayside {

class Sink;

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
  };
  std::vector<Stage> stages;

  std::size_t triangles = 0;
  std::size_t chunks = 0;
  std::size_t cached_chunks = 0;
};

/// The rule that was asked for; else the file's worlds; else its other buildable rules. At least
/// one.
std::vector<const Rule*> buildable_rules(const Program& program);

/// The only one of those.
const Rule& rule_to_build(const Program& program);

/// Builds a rule and writes it. Throws a `Fault`, and then has changed no file.
BuildReport build(const Program& program, const Rule& rule, const BuildOptions& options,
                  Sources& sources, Diagnostics& warnings);

/// The same, into anything that takes chunks.
BuildReport build_into(Sink& sink, const Program& program, const Rule& rule,
                       const BuildOptions& options, Sources& sources, Diagnostics& warnings);

}  // namespace wayside
