#include "runtime/formats/files/json_depth.hpp"

#include <fmt/format.h>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

void check_json_depth(std::string_view text, std::string_view name) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > json_depth_limit)
      throw Error(fmt::format("{} is nested more than {} deep", name, json_depth_limit));
  }
}

}  // namespace wayside
