#include "cli/commands/text_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "runtime/formats/files/staging.hpp"

namespace wayside {
namespace fs = std::filesystem;

std::string spliced(const Location& run, std::string_view replacement) {
  return std::string(run.source->text).replace(run.begin, run.end - run.begin, replacement);
}

Error changed_on_disk(std::string_view what) {
  return Error{fmt::format("{} has changed on the disk, and is left as it is", what)};
}

void replace_text(const fs::path& file, std::string_view before, std::string_view after) {
  const fs::path real = fs::canonical(file);
  const auto stamp = stamp_of_file(real);
  const fs::perms permissions = fs::status(real).permissions();
  if ((permissions & fs::perms::owner_write) == fs::perms::none || access(real.c_str(), W_OK) != 0)
    throw Error(fmt::format("{} is read-only", file.string()));
  const std::string bytes = read_bytes(real, std::numeric_limits<std::uint32_t>::max());
  const std::string_view mark = bytes.starts_with("\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
  Staging staging(real.parent_path(), real.filename());
  // The text of a private file is at no time open to others.
  std::error_code file_system_has_no_permissions;
  fs::permissions(staging.hidden_folder(), fs::perms::owner_all, file_system_has_no_permissions);
  staging.write(real.filename(), std::array{mark, after});
  fs::permissions(staging.files().begin()->second.path, permissions,
                  file_system_has_no_permissions);
  staging.prepare({});
  // Asked last, so that a save during the writing is seen too.
  if (std::string_view(bytes).substr(mark.size()) != before || stamp_of_file(real) != stamp)
    throw changed_on_disk(file.string());
  staging.commit();
}

fs::path users_cache() {
  if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder == '/')
    return fs::path(folder) / "wayside";
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : ".") / ".cache/wayside";
}

}  // namespace wayside
