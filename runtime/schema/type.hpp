#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/schema/kind.hpp"
#include "runtime/schema/unit.hpp"

namespace wayside {

enum class Base : std::uint8_t {
  invalid,  ///< The result of a mistake. It fits anywhere, so that one mistake gives one message.
  nothing,  ///< `none`, and the items of `[]`.
  number,
  truth,
  text,
  colour,
  range,
  curve,
  rule,
  point,
  path,
  section,
  mesh,
  part,
  context,     ///< `span`, `ground` and the like.
  random_key,  ///< The key of a draw.
  // Only in signatures. Within one call, all stand for the same type or unit.
  any,
  any_number,
  any_range,
};

struct Type {
  Base base = Base::invalid;
  Dimension dimension = {};  ///< Of a number or a range.
  int depth = 0;             ///< How many lists are around it.
  bool optional = false;     ///< The whole may be `none`.
  KindSet kinds = {};        ///< Of a rule.

  bool operator==(const Type&) const = default;

  [[nodiscard]] bool is(Base plain) const { return base == plain && depth == 0; }
  [[nodiscard]] bool is_invalid() const { return base == Base::invalid; }
  [[nodiscard]] bool is_none() const { return is(Base::nothing) && optional; }
  [[nodiscard]] Type list() const { return {base, dimension, depth + 1, false, kinds}; }
  [[nodiscard]] Type item() const { return {base, dimension, depth - 1, false, kinds}; }
  [[nodiscard]] Type required() const { return {base, dimension, depth, false, kinds}; }
};

inline Type rule_type(Kind kind) { return {.base = Base::rule, .kinds = {kind}}; }

/// Reads `length`, `[whole]`, `terrain?` or `[route | network]`.
std::optional<Type> parse_type(std::string_view text);

/// The words that `parse_type` knows.
std::vector<std::string> type_names();

/// For messages: "a length", "a list of flowers".
std::string describe(const Type& type);

/// The type that holds values of both, if there is one. Nested lists of parts join as one part.
std::optional<Type> join(const Type& a, const Type& b);

/// Whether a value of one type may stand where the other is wanted. Whether an optional value is
/// really there is left to the build.
bool fits(const Type& given, const Type& wanted);

}  // namespace wayside
