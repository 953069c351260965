#pragma once

#include <string_view>

namespace wayside {

/// A hash of Wayside's own source, so that no cache entry or shard passes between two versions.
std::string_view source_digest();

}  // namespace wayside
