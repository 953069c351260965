#include "compiler/commands/text_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "runtime/formats/output.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace fs = std::filesystem;

std::string spliced(const Location& run, std::string_view replacement) {
  return std::string(run.source->text).replace(run.begin, run.end - run.begin, replacement);
}

void replace_text(const fs::path& file, std::string_view before, std::string_view after) {
  const fs::path real = fs::canonical(file);
  const fs::perms permissions = fs::status(real).permissions();
  if ((permissions & fs::perms::owner_write) == fs::perms::none || access(real.c_str(), W_OK) != 0)
    throw Problem(fmt::format("{} is read-only", file.string()));
  Staging staging(real.parent_path(), staging_name(real.filename()));
  const std::string bytes = read_bytes(real, std::numeric_limits<std::uint32_t>::max());
  const std::string_view mark = bytes.starts_with("\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
  if (std::string_view(bytes).substr(mark.size()) != before)
    throw Problem(fmt::format("{} has changed on the disk, and is left as it is", file.string()));
  staging.write(real.filename(), std::array{mark, after});
  staging.commit({});
  fs::permissions(real, permissions);
}

fs::path users_cache() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder == '/')
    return fs::path(folder) / "wayside";
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : ".") / ".cache/wayside";
}

}  // namespace wayside
