#include "runtime/formats/shards.hpp"

#include <fmt/format.h>

#include <map>

#include "runtime/formats/output.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace fs = std::filesystem;

void join_shards(std::span<const fs::path> shards, const fs::path& output) {
  constexpr std::size_t file_limit = std::size_t{4} << 30U;
  if (has_extension(output, ".glb")) throw Problem("shards join into a folder, not into one .glb");
  const JoinedManifest joined = join_manifests(shards);
  std::error_code absent;
  for (const fs::path& shard : shards) {
    if (fs::equivalent(shard, output, absent))
      throw Problem(fmt::format("{} is one of the shards; choose another output", output.string()));
  }
  Staging staging(output, staging_name(""));
  for (const auto& [name, source] : joined.files) {
    const std::string bytes = read_bytes(source.path, file_limit);
    if (bytes.size() != source.size)
      throw Problem(fmt::format("{} is not as its shard wrote it; it may be cut short",
                                source.path.string()));
    staging.write(name, std::array<std::string_view, 1>{bytes});
  }
  commit_folder(staging, output, joined.text, {});
}

}  // namespace wayside
