#pragma once

#include <nlohmann/json.hpp>
#include <optional>

// Changes a JSON text as a person would: comments, layout, the order of keys and the spelling of
// other values all stay. The text must be well formed.

namespace wayside::preview {

/// In the list that the outermost object has under `key`, and that reads as `list`: replaces item
/// `index` with `items`, which may be none; with no index, adds them. Numbers that are the same as
/// doubles count as unchanged, since that is all that the page knows of them.
std::string with_json_items(std::string text, const std::string& key, const nlohmann::json& list,
                            std::optional<std::size_t> index, const nlohmann::json& items);

}  // namespace wayside::preview
