#pragma once

#include <string_view>

namespace wayside::preview {

/// A file of the bundled page; empty if there is no such file, or the page was not built.
std::string_view page_file(std::string_view name);

}  // namespace wayside::preview
