#pragma once

// Where a name could mean several things, it means the one that has been there longest. So a name
// that Wayside gains never takes the place of one that a rule file already uses.

#include <string_view>

namespace wayside {

/// 0 for the user's own names and for those of release 0.2.1; then one more for each release.
using Generation = int;

/// Of a `param` of a kind or of a shipped rule.
Generation generation_of_property(std::string_view owner, std::string_view name);
Generation generation_of_kind(std::string_view name);
/// Of a road in a shipped library.
Generation generation_of_preset(std::string_view name);

}  // namespace wayside
