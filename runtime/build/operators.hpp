#pragma once

#include "runtime/graph/operator.hpp"

namespace wayside {

/// Every operator of the language.
const Operators& all_operators();

void define_chance_operators(Operators& operators);
void define_field_operators(Operators& operators);

}  // namespace wayside
