#pragma once

#include <map>
#include <set>

#include "runtime/schema/source.hpp"

namespace wayside::preview {

/// Of a file that the page may change, in bytes.
inline constexpr std::size_t editable_limit = std::size_t{16} << 20U;

/// A hash, by which the page says what text it has seen.
std::string version_of(std::string_view text);

/// The versions that each file has gone through by the page's own changes, since any other's.
class OwnVersions {
 public:
  void note(const std::string& file, std::string_view before, std::string_view after);
  /// Whether nothing but such changes lies between a version and the source as it is.
  [[nodiscard]] bool lead_from(const std::string& version, const Source& source) const;

 private:
  std::map<std::string, std::set<std::string>> versions_;
};

}  // namespace wayside::preview
