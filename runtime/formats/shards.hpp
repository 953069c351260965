#pragma once

#include <filesystem>
#include <span>

namespace wayside {

/// Writes the folder that one whole build would have, from those of all its shards. Throws a
/// `Problem`, and then has changed no file.
void join_shards(std::span<const std::filesystem::path> shards,
                 const std::filesystem::path& output);

}  // namespace wayside
