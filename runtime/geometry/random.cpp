#include "runtime/geometry/random.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace wayside {

Key hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace wayside
