#pragma once

// The values of literals. Each reader throws an `Error` at a malformed one.

#include "compiler/syntax/tree.hpp"
#include "runtime/geometry/colour.hpp"
#include "runtime/schema/type.hpp"

namespace wayside {

struct Quantity {
  double number;  ///< In metres and radians.
  Dimension dimension;
};

Quantity read_number(const Syntax& literal);
Colour read_colour(const Syntax& literal);
std::string read_string(const Syntax& literal);

/// How to mend an expression that has plain numbers where a unit is wanted; else nothing.
std::string unit_hint(const Syntax& expression, const Type& given, const Type& wanted);

}  // namespace wayside
