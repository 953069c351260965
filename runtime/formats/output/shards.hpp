#pragma once

#include <filesystem>
#include <span>

namespace wayside {

/// Writes the folder that one whole build would have, from those of all its shards. With `force`,
/// it replaces files there that were edited. If it throws, it has changed no file.
void join_shards(std::span<const std::filesystem::path> shards, const std::filesystem::path& output,
                 bool force);

}  // namespace wayside
