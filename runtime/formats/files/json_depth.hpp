#pragma once

#include <string_view>

namespace wayside {

/// Copying or printing JSON recurses, so what is nested much deeper would overflow the stack.
inline constexpr int json_depth_limit = 64;

/// Throws an `Error` that calls the text `name` if it is nested deeper. Other mistakes in it pass.
void check_json_depth(std::string_view text, std::string_view name);

}  // namespace wayside
