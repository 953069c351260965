#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace wayside {

/// A rule that Make and Ninja both read: `target` depends on the inputs. Throws an `Error` if a
/// file's name cannot be escaped for both.
std::string depfile_of(const std::filesystem::path& target,
                       std::span<const std::filesystem::path> inputs);

/// Touches `target` if an input is newer. An output whose bytes did not change is not rewritten, so
/// Make would otherwise take it for stale on every run.
void bring_up_to_date(const std::filesystem::path& target,
                      std::span<const std::filesystem::path> inputs);

}  // namespace wayside
