#include "runtime/formats/output/depfile.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <set>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace fs = std::filesystem;
namespace {

/// Whether Make would read the name as a member of an archive, a home folder, or a wildcard.
bool means_more_to_make(const std::string& name) {
  if (name.ends_with(')') || name == "~" || name.starts_with("~/")) return true;
  if (name.find('[') == std::string::npos) return false;
  glob_t found{};
  const bool finds_any = ::glob(name.c_str(), 0, nullptr, &found) == 0;
  ::globfree(&found);
  return finds_any;
}

std::string escaped(const fs::path& path) {
  if (means_more_to_make(path.lexically_normal()))
    throw Error(fmt::format("a depfile cannot name {}: Make would take it for another file",
                            path.string()));
  std::string text;
  for (const char c : path.lexically_normal().string()) {
    if (static_cast<unsigned char>(c) < ' ' ||
        std::string_view(";|=\\").find(c) != std::string_view::npos) {
      throw Error(fmt::format(
          "a depfile cannot name {}: Make and Ninja have no common way to write its `{}`",
          path.string(), c));
    }
    if (c == ' ' || c == ':' || c == '#') text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  // Make has special targets such as `.IGNORE`, and words such as `include`.
  return path.has_parent_path() || path.has_extension() ? text : "./" + text;
}

}  // namespace

std::string depfile_of(const fs::path& target, std::span<const fs::path> inputs) {
  std::set<std::string> names;
  for (const fs::path& input : inputs) names.insert(escaped(input));
  std::string text = escaped(target) + ':';
  for (const std::string& name : names) text += " \\\n  " + name;
  text += '\n';
  // An empty rule for each input lets Make go on if that file is deleted. Some names get none: a
  // `%` would make it a pattern rule, and a final `&` a grouped target.
  for (const std::string& name : names) {
    if (name.find('%') == std::string::npos && !name.ends_with('&') && !name.starts_with("./"))
      text += name + ":\n";
  }
  return text;
}

void bring_up_to_date(const fs::path& target, std::span<const fs::path> inputs) {
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    if (fs::last_write_time(input, ignored) > fs::last_write_time(target, ignored))
      return fs::last_write_time(target, fs::file_time_type::clock::now(), ignored);
  }
}

}  // namespace wayside
