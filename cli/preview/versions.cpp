#include "cli/preview/versions.hpp"

#include <fmt/format.h>

#include "runtime/geometry/random.hpp"

namespace wayside::preview {

std::string version_of(std::string_view text) { return fmt::format("{:016x}", hash_text(text)); }

void OwnVersions::note(const std::string& file, std::string_view before, std::string_view after) {
  std::set<std::string>& versions = versions_[file];
  if (const std::string first = version_of(before); !versions.contains(first)) versions = {first};
  versions.insert(version_of(after));
}

bool OwnVersions::lead_from(const std::string& version, const Source& source) const {
  const std::string now = version_of(source.text);
  const auto own = versions_.find(source.name);
  return version == now ||
         (own != versions_.end() && own->second.contains(version) && own->second.contains(now));
}

}  // namespace wayside::preview
