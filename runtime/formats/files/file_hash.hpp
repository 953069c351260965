#pragma once

// File hashes are XXH3 with 64 bits, as `xxhsum -H3` prints them.

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "runtime/geometry/random.hpp"

namespace wayside {

/// The hash of the pieces joined together.
Key hash_pieces(std::span<const std::string_view> pieces);

/// Throws an `Error` if it cannot be read.
Key hash_file(const std::filesystem::path& file);

/// Sixteen hexadecimal digits, and back. Text that is no hash gives 0.
std::string hash_to_text(Key hash);
Key hash_from_text(std::string_view text);

/// The hashes of the files that earlier builds left in a folder, by name. A name has several if a
/// build was killed while replacing the file. The hash is absent if the build recorded none.
using WrittenFiles = std::multimap<std::string, std::optional<Key>, std::less<>>;

}  // namespace wayside
