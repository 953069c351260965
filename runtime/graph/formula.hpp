#pragma once

// The parts from which `runtime/graph/rules.hpp` is generated. That header has a handle for each
// kind of rule, with an accessor for each property:
//
//   const RoadRule road(rule);
//   const int lanes = kernel.get(road.lanes());

#include <compare>
#include <concepts>

#include "runtime/graph/program.hpp"

namespace wayside {

// Values that higher layers define.
enum class Colour : std::uint32_t;
class Curve;
class Path;
struct Shape;

/// One property of one rule. A kernel evaluates it to a `T`.
template <class T>
struct Formula {
  const Rule* rule;
  const Property* property;

  /// Whether a file of the user's gives it its value.
  [[nodiscard]] bool is_set() const { return !property->location.source->shipped; }
  /// Where the user set it, or else where the rule is.
  [[nodiscard]] const Location& location() const {
    return is_set() ? property->location : rule->location;
  }
};

/// A pointer to a rule whose kind has been checked.
class RuleHandle {
 public:
  RuleHandle() = default;

  const Rule* operator->() const { return rule_; }
  const Rule& operator*() const { return *rule_; }
  explicit operator bool() const { return rule_ != nullptr; }
  /// By address: for looking up, never for the order of output.
  auto operator<=>(const RuleHandle&) const = default;

 protected:
  /// Throws `std::logic_error` unless the rule is of one of the kinds.
  RuleHandle(const Rule& rule, KindSet kinds);

  const Rule* rule_ = nullptr;
};

/// A rule of a type such as `spike | umbel`.
template <class... Handles>
struct OneOf : RuleHandle {
  OneOf() = default;
  explicit OneOf(const Rule& rule) : RuleHandle(rule, {Handles::rule_kind...}) {}

  /// Nothing if it is of another kind.
  template <class Handle>
  requires(std::same_as<Handle, Handles> || ...) [[nodiscard]] std::optional<Handle> as() const {
    return rule_->kind == Handle::rule_kind ? std::optional(Handle(*rule_)) : std::nullopt;
  }
};

template <class T>
class ListOf;

template <class T>
inline constexpr bool is_list = false;
template <class T>
inline constexpr bool is_list<ListOf<T>> = true;

/// As `Value::as`, and for handles and typed lists too. Large values come by reference.
template <class T>
decltype(auto) value_as(Value value) {
  if constexpr (is_optional<T>) {
    return value.is_none() ? T() : T(value_as<typename T::value_type>(value));
  } else if constexpr (is_list<T>) {
    return T(value.as<List>());
  } else if constexpr (std::derived_from<T, RuleHandle>) {
    return T(value.as<Rule>());
  } else {
    return value.as<T>();
  }
}

/// A view of a list whose items are all `T`.
template <class T>
class ListOf {
 public:
  struct Iterator {
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    decltype(auto) operator*() const { return value_as<T>(*item); }
    Iterator& operator++() { return ++item, *this; }
    Iterator operator++(int) { return {item++}; }
    bool operator==(const Iterator&) const = default;

    const Value* item = nullptr;
  };

  ListOf() = default;
  explicit ListOf(List items) : items_(items) {}

  decltype(auto) operator[](std::size_t index) const { return value_as<T>(items_[index]); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] Iterator begin() const { return {items_.data()}; }
  [[nodiscard]] Iterator end() const { return {items_.data() + items_.size()}; }

 private:
  List items_;
};

/// A `T` for each row of a batch.
template <class T>
class Rows {
 public:
  explicit Rows(Column column) : column_(column) {}

  decltype(auto) operator[](std::size_t row) const { return value_as<T>(column_[row]); }

 private:
  Column column_;
};

}  // namespace wayside
