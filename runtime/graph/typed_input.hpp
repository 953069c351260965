#pragma once

#include <stdexcept>

#include "runtime/graph/formula.hpp"

namespace wayside {

/// Whether a `T` can be the value of an input. A `Value` has no type, and fits any.
template <class T>
constexpr bool can_hold(Input input) {
  using Plain = std::remove_cv_t<std::remove_pointer_t<std::remove_cvref_t<T>>>;
  const std::string_view type = declaration_of(input).type;
  if constexpr (std::same_as<Plain, bool>) {
    return type == "truth";
  } else if constexpr (std::same_as<Plain, std::uint64_t>) {
    return type == "<key>";
  } else if constexpr (std::is_arithmetic_v<Plain>) {
    return type == "number" || type == "whole" || type == "length" || type == "area" ||
           type == "frequency" || type == "angle";
  } else if constexpr (std::same_as<Plain, Path>) {
    return type == "path";
  } else if constexpr (std::same_as<Plain, Shape>) {
    return type == "part";
  } else if constexpr (std::same_as<Plain, Text>) {
    return type == "text";
  } else if constexpr (std::same_as<Plain, Colour>) {
    return type == "colour";
  } else if constexpr (std::same_as<Plain, List>) {
    return type.starts_with('[');
  } else if constexpr (std::same_as<Plain, Rule>) {
    return find_kind(type).has_value();
  } else if constexpr (std::derived_from<Plain, RuleHandle>) {
    return type == name_of(Plain::rule_kind);
  } else {
    return std::same_as<Plain, Value>;
  }
}

/// An input that takes a `T`. To name any other does not compile.
template <class T>
struct TypedInput {
  consteval TypedInput(Input named) : input(named) {
    if (!can_hold<T>(named)) throw std::logic_error("this input has another type");
  }

  Input input;
};

}  // namespace wayside
