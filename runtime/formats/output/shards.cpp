#include "runtime/formats/output/shards.hpp"

#include <fmt/format.h>

#include "runtime/formats/files/staging.hpp"
#include "runtime/formats/output/manifest.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace fs = std::filesystem;

void join_shards(std::span<const fs::path> shards, const fs::path& output, bool force) {
  constexpr std::size_t file_limit = std::size_t{4} << 30U;
  if (has_extension(output, ".glb")) throw Error("shards join into a folder, not into one .glb");
  std::error_code absent;
  for (const fs::path& shard : shards) {
    if (fs::equivalent(shard, output, absent))
      throw Error(fmt::format("{} is one of the shards; choose another output", output.string()));
  }
  Staging staging(output, "");
  const std::string manifest =
      join_manifests(shards, [&](const std::string& name, const ShardFile& file) {
        const std::string bytes = read_bytes(file.path, file_limit);
        staging.write(name, std::array<std::string_view, 1>{bytes});
        const Key hash = staging.files().at(name).hash.value();
        if (bytes.size() != file.size || file.hash.value_or(hash) != hash)
          throw Error(fmt::format("{} is not as its shard wrote it", file.path.string()));
        return hash;
      });
  staging.write(manifest_name, std::array<std::string_view, 1>{manifest});
  staging.prepare({{}, files_in_manifest(output / manifest_name), force, manifest_name});
  staging.commit();
}

}  // namespace wayside
