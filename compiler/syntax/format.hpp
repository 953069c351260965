#pragma once

#include "compiler/syntax/tree.hpp"

namespace wayside {

/// A tree without mistakes, in the one style. Lines break where the author broke them, since that
/// carries meaning; all other space is the formatter's.
std::string formatted(const Tree& tree);

}  // namespace wayside
