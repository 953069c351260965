#pragma once

#include <optional>

#include "runtime/schema/declarations.hpp"  // made from stdlib/kinds/

namespace wayside {

constexpr std::string_view name_of(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

constexpr std::optional<Kind> find_kind(std::string_view name) {
  for (std::size_t i = 0; i < kind_names.size(); ++i) {
    if (kind_names[i] == name) return static_cast<Kind>(i);
  }
  return std::nullopt;
}

}  // namespace wayside
