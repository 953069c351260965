#pragma once

// File hashes are XXH3 with 64 bits, as `xxhsum -H3` prints them.

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "runtime/geometry/random.hpp"

namespace wayside {

/// Of the file that these pieces make, one after another.
Key hash_pieces(std::span<const std::string_view> pieces);

/// Throws an `Error` if it cannot be read.
Key hash_file(const std::filesystem::path& file);

/// Sixteen hexadecimal digits, and back. Text that is no hash gives 0.
std::string hash_to_text(Key hash);
Key hash_from_text(std::string_view text);

/// The files that earlier builds left in a folder, by name. One has several hashes if a build was
/// killed before it could replace it, and none if the build recorded none.
using WrittenFiles = std::multimap<std::string, std::optional<Key>, std::less<>>;

}  // namespace wayside
