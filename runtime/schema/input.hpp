#pragma once

#include "runtime/schema/kind.hpp"

namespace wayside {

constexpr const InputDeclaration& declaration_of(Input input) {
  return input_declarations[static_cast<std::size_t>(input)];
}

std::optional<Input> find_input(std::string_view name);

/// Whether a name is that of a context, such as `span`.
bool is_context(std::string_view name);

/// The inputs that the runtime supplies when it evaluates a property.
InputSet supplied_inputs(Kind kind, std::string_view property);

}  // namespace wayside
