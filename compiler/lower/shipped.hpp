#pragma once

#include <span>
#include <string_view>

namespace wayside {

/// A file of `stdlib/` or `rules/`, compiled into the program.
struct ShippedFile {
  std::string_view name;  ///< Such as `rules/roads.way`.
  std::string_view text;
};

std::span<const ShippedFile> shipped_files();

}  // namespace wayside
