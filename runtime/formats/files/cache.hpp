#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/geometry/random.hpp"

namespace wayside {

/// Bytes by key, in a folder that any number of builds and threads may use at once. An entry comes
/// back exactly as it was stored or not at all, and nothing that goes wrong here stops a build.
class Cache {
 public:
  Cache(const std::filesystem::path& folder, std::uintmax_t byte_limit);

  [[nodiscard]] std::optional<std::string> find(Key key) const;
  void store(Key key, std::span<const std::string_view> pieces);
  /// Counts an entry as used, without reading it.
  void touch(Key key) const;

  /// A set of keys, in order; empty if there is no such entry.
  [[nodiscard]] std::vector<Key> find_keys(Key key) const;
  void store_keys(Key key, std::vector<Key> keys);

  /// Removes the entries that were used longest ago, until the rest are within the limit.
  void trim() const;
  [[nodiscard]] bool has_failed_to_store() const { return has_failed_; }

 private:
  [[nodiscard]] std::filesystem::path path_of(Key key) const;

  std::filesystem::path folder_;
  std::uintmax_t byte_limit_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace wayside
