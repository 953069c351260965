#pragma once

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// One line of JSON for each diagnostic.
std::string as_json(const Diagnostics& diagnostics);

}  // namespace wayside
