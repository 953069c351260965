#pragma once

#include <condition_variable>
#include <nlohmann/json.hpp>
#include <thread>

#include "compiler/lower/compile.hpp"
#include "runtime/build/build.hpp"

namespace wayside::preview {

/// A build that succeeded, in memory.
struct Built {
  struct File {
    std::shared_ptr<const std::string> bytes;
    Key hash = 0;
    Eigen::AlignedBox3d bounds = {};  ///< Empty unless it is a chunk.
  };
  std::map<std::string, File> files;
  std::string rule;
  std::uint64_t seed = 0;
  std::size_t triangles = 0;
  double seconds = 0;
  std::vector<std::array<double, 5>> street_field;
};

/// What there is to show at one moment.
struct Snapshot {
  std::size_t serial = 0;
  std::shared_ptr<const Built> built = std::make_shared<Built>();  ///< The last good one.
  std::vector<std::string> errors = {};
  std::vector<std::string> warnings = {};
  std::string failure = {};  ///< The first error's message alone.
};

/// Builds a world again whenever one of its inputs changes, on a thread of its own.
class LiveWorld {
 public:
  LiveWorld(CompileOptions input, BuildOptions options);

  /// Waits, for a while at most, until there is one with another serial than `known`.
  Snapshot after(std::size_t known);
  /// Waits until there is one of the files as they are now.
  Snapshot up_to_date();
  std::shared_ptr<const Built> built();
  void set_seed(std::uint64_t seed) { seed_ = seed; }

 private:
  using Stamps = std::map<std::filesystem::path, std::optional<Key>>;

  void watch(const std::stop_token& stop);
  /// Builds if a file no longer has its stamp, and renews those.
  void follow(Stamps& stamps);
  /// Gives the files that it tried to read.
  std::vector<std::filesystem::path> rebuild();

  CompileOptions input_;
  BuildOptions options_;
  std::atomic<std::uint64_t> seed_;
  std::mutex mutex_;
  std::condition_variable has_changed_;
  std::condition_variable has_looked_;
  Snapshot snapshot_;
  std::size_t rounds_ = 0;  ///< How often the watcher has looked, and built if it had to.
  std::jthread watcher_;
};

}  // namespace wayside::preview
