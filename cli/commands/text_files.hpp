#pragma once

#include <filesystem>
#include <string>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// A source's text with a run of it replaced.
std::string spliced(const Location& run, std::string_view replacement);

/// The refusal to overwrite a file, or a value in one, that is no longer as it was read.
Error changed_on_disk(std::string_view what);

/// Changes the text of one of the user's files, and keeps its byte-order mark and its permissions.
/// Throws an `Error`, and changes nothing, if its text is no longer `before`.
void replace_text(const std::filesystem::path& file, std::string_view before,
                  std::string_view after);

/// `$XDG_CACHE_HOME/wayside`, or what stands in for that.
std::filesystem::path users_cache();

}  // namespace wayside
