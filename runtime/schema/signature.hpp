#pragma once

#include <optional>
#include <vector>

#include "runtime/schema/input.hpp"
#include "runtime/schema/type.hpp"

namespace wayside {

struct Parameter {
  std::string_view name;  ///< One that starts with `_` is filled in by the compiler alone.
  Type type;
  /// Empty if the argument is required; else a number in metres or radians, `true`, `false`,
  /// `none`, the name of an input, or `<random>` for a fresh random key.
  std::string_view fallback;

  [[nodiscard]] bool is_hidden() const { return name.starts_with('_'); }
};

/// What an operator takes and gives. Names that start with `.` are members, such as `.length`.
struct Signature {
  std::string_view name;
  std::vector<Parameter> parameters;
  Type result;
};

/// Reads `clamp(x: <number>, low: <number> = 0) -> <number>`. The text must outlive the result.
Signature parse_signature(std::string_view text);

}  // namespace wayside
