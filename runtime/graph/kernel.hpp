#pragma once

#include <array>

#include "runtime/graph/rules.hpp"
#include "runtime/graph/typed_input.hpp"

namespace wayside {

/// Evaluates nodes over one batch of rows. Each node runs once, on whole columns, and only on the
/// rows that need it. Results live in the workspace's arena.
class Kernel {
 public:
  Kernel(const Program& program, Workspace workspace, std::uint64_t seed, std::size_t rows = 1);

  /// Inputs are bound before any node that reads them is evaluated.
  template <class T>
  void bind(TypedInput<std::type_identity_t<T>> typed, T for_all_rows) {
    bind_column(typed.input, Column::uniform(arena().make(to_value(std::move(for_all_rows)))));
  }
  /// The input may be chosen while running, so a wrong type throws `std::logic_error`.
  template <class ValueOfRow>
  void bind_rows(Input input, const ValueOfRow& value_of_row) {
    if (!can_hold<std::invoke_result_t<ValueOfRow, std::size_t>>(input))
      throw std::logic_error("this input has another type");
    const auto value = [&](std::size_t row) { return to_value(value_of_row(row)); };
    bind_column(input, Column::varying(make_list(arena(), static_cast<double>(rows_), value)));
  }

  /// Whether a property's value depends on an input.
  template <class T>
  [[nodiscard]] bool reads(Formula<T> formula, Input input) const {
    return program_.nodes[formula.property->node].inputs.contains(input);
  }

  /// The inputs that evaluation has needed so far.
  [[nodiscard]] InputSet inputs_read() const { return read_; }

  /// A property's value in each row.
  template <class T>
  Rows<T> column(Formula<T> formula) {
    return Rows<T>(column(*formula.rule, *formula.property));
  }

  /// A property's value in the first row. A large one, such as a `Shape`, comes by reference.
  template <class T>
  decltype(auto) get(Formula<T> formula) {
    return column(formula)[0];
  }

  // By name, for a `param` that a rule file declares. Nothing checks the type.
  Column column(const Rule& rule, std::string_view property) {
    return column(rule, rule.property(property));
  }
  template <class T>
  T get(const Rule& rule, std::string_view property) {
    return column(rule, property)[0].as<T>();
  }

  Arena& arena() { return workspace_.arena; }

 private:
  struct RowSet;
  using RowNumbers = std::span<const std::uint32_t>;

  template <class T>
  Value to_value(T value) {
    if constexpr (std::derived_from<T, RuleHandle>) {
      return Value::of(&*value);
    } else {
      return Value::of(std::move(value), arena());
    }
  }

  Column column(const Rule& rule, const Property& property);
  void bind_column(Input input, Column column);
  RowSet& new_row_set(std::size_t rows);
  RowSet& select(RowSet& set, RowNumbers rows);
  void find_outer_rows(RowSet& set);
  Column gather(Column column, RowNumbers rows);

  Column evaluate(NodeId id, RowSet& set);
  Column compute(const Node& node, RowSet& set);
  Column call(const Node& node, RowSet& set);
  Column loop(const Node& node, RowSet& set);
  Column property(const Node& node, RowSet& set);
  template <class NodeOfKey>
  Column dispatch(Column keys, RowSet& set, const NodeOfKey& node_of_key);

  const Program& program_;
  Workspace workspace_;
  std::size_t rows_;
  std::array<Column, input_declarations.size()> inputs_;
  InputSet varying_;
  InputSet read_;
  int open_lookups_ = 0;
  RowSet* root_;
};

}  // namespace wayside
