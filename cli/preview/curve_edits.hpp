#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/geometry/curve.hpp"

// Changes one key of an expression `curve([…])`, and keeps its formulas and comments. Each function
// takes the `keys` that the expression comes to.

namespace wayside::preview {

/// Which coordinates of a key may be changed. Those that are formulas may not.
struct KeyFreedom {
  bool t = false;
  bool value = false;
};

struct KeyEdit {
  std::size_t index;
  std::optional<CurveKey> key = {};  ///< Nothing removes it.
  bool is_new = false;               ///< It goes before the one at `index`.
};

/// One for each key; none if the expression does not list its keys.
std::vector<KeyFreedom> freedoms_of(const std::string& expression, std::span<const CurveKey> keys);

/// Throws an `Error` if a formula would be lost.
std::string edited_curve(std::string expression, std::span<const CurveKey> keys,
                         const KeyEdit& edit);

/// In plain numbers.
std::string written_curve(std::span<const CurveKey> keys);

}  // namespace wayside::preview
