#pragma once

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// One line, with its end.
std::string as_json(const Diagnostic& diagnostic);

}  // namespace wayside
