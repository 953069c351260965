#pragma once

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// One line for each.
std::string as_json(const Diagnostics& diagnostics);

}  // namespace wayside
