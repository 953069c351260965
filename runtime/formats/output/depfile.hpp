#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace wayside {

/// A rule that Make and Ninja both read: `target` depends on the inputs. Throws an `Error` about a
/// name that cannot be written so that it stays a name.
std::string depfile_of(const std::filesystem::path& target,
                       std::span<const std::filesystem::path> inputs);

/// Makes `target` no older than any input. Make would else build it for ever after a change that
/// left its bytes as they were.
void bring_up_to_date(const std::filesystem::path& target,
                      std::span<const std::filesystem::path> inputs);

}  // namespace wayside
