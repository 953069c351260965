#include "runtime/schema/input.hpp"

#include <algorithm>

namespace wayside {

std::optional<Input> find_input(std::string_view name) {
  const auto* found = std::ranges::find(input_declarations, name, &InputDeclaration::name);
  if (found == input_declarations.end()) return std::nullopt;
  return static_cast<Input>(found - input_declarations.begin());
}

bool is_context(std::string_view name) {
  return std::ranges::any_of(input_declarations, [&](const InputDeclaration& input) {
    return input.name.starts_with(name) && input.name.substr(name.size()).starts_with('.');
  });
}

InputSet supplied_inputs(Kind kind, std::string_view property) {
  InputSet inputs;
  // A kind's own row comes before those of its properties, which replace it.
  for (const Supply& supply : supplies) {
    if (supply.kind == kind && (supply.property.empty() || supply.property == property))
      inputs = supply.inputs;
  }
  inputs.insert(Input::seed);
  return inputs;
}

}  // namespace wayside
