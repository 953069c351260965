#pragma once

#include <array>

#include "runtime/graph/program.hpp"

namespace wayside {

/// Evaluates nodes over one batch of rows. Each node runs once, on whole columns, and only on the
/// rows that need it. Results live in the workspace's arena.
class Kernel {
 public:
  Kernel(const Program& program, Workspace workspace, std::uint64_t seed, std::size_t rows = 1);

  /// Inputs are bound before any node that reads them is evaluated.
  template <class T>
  void bind(Input input, T for_all_rows) {
    bind_column(input, Column::uniform(arena().make(Value::of(std::move(for_all_rows), arena()))));
  }
  template <class ValueOfRow>
  void bind_rows(Input input, const ValueOfRow& value_of_row) {
    bind_column(input,
                Column::varying(make_list(arena(), static_cast<double>(rows_), value_of_row)));
  }

  /// Whether a property's value depends on any of these inputs.
  [[nodiscard]] bool reads(const Rule& rule, std::string_view property, InputSet inputs) const;

  /// Those that it has needed so far.
  [[nodiscard]] InputSet inputs_read() const { return read_; }

  Column column(const Rule& rule, std::string_view property);

  /// A property's value in the first row.
  template <class T>
  T get(const Rule& rule, std::string_view property) {
    return column(rule, property)[0].as<T>();
  }

  Arena& arena() { return workspace_.arena; }

 private:
  struct RowSet;
  using Rows = std::span<const std::uint32_t>;

  void bind_column(Input input, Column column);
  RowSet& new_row_set(std::size_t rows);
  RowSet& select(RowSet& set, Rows rows);
  void find_outer_rows(RowSet& set);
  Column gather(Column column, Rows rows);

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
  InputSet varying_ = 0;
  InputSet read_ = 0;
  int open_lookups_ = 0;
  RowSet* root_;
};

}  // namespace wayside
