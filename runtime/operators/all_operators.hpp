#pragma once

#include "runtime/graph/operator.hpp"

namespace wayside {

/// Every operator of the language.
const Operators& all_operators();

}  // namespace wayside
