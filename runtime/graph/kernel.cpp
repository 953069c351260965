#include "runtime/graph/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace wayside {

/// A set of rows: the batch, the turns of a loop, or a selection from either.
struct Kernel::RowSet {
  std::size_t rows;
  std::pmr::unordered_map<NodeId, Column> known;

  // A selection.
  RowSet* whole = nullptr;
  RowNumbers rows_in_whole = {};

  // The turns of a loop.
  LoopId loop = 0;
  RowSet* around = nullptr;
  RowNumbers rows_around = {};
  Column items = {};
  Column turns = {};

  // In a loop: the rows outside it that these rows come from, found when first needed.
  RowSet* outer = nullptr;
  RowNumbers rows_in_outer = {};

  RowSet& base() { return whole != nullptr ? *whole : *this; }
  [[nodiscard]] std::uint32_t row_in_base(std::size_t row) const {
    return whole != nullptr ? rows_in_whole[row] : static_cast<std::uint32_t>(row);
  }
};

Kernel::Kernel(const Program& program, Workspace workspace, std::uint64_t seed, std::size_t rows)
    : program_(program), workspace_(workspace), rows_(rows), root_(&new_row_set(rows)) {
  bind(Input::seed, seed);
}

void Kernel::bind_column(Input input, Column column) {
  inputs_[static_cast<std::size_t>(input)] = column;
  if (!column.is_uniform()) varying_.insert(input);
}

Column Kernel::column(const Rule& rule, const Property& property) {
  if (rows_ == 0) return {};
  return blaming(rule.location, [&] { return evaluate(property.node, *root_); });
}

Kernel::RowSet& Kernel::new_row_set(std::size_t rows) {
  // All that a set owns is in the arena, so it needs no destructor call.
  return *new (arena().allocate(sizeof(RowSet)))
      RowSet{rows, std::pmr::unordered_map<NodeId, Column>(&arena())};
}

Kernel::RowSet& Kernel::select(RowSet& set, RowNumbers rows) {
  if (rows.size() == set.rows) return set;
  const auto in_base = arena().array<std::uint32_t>(rows.size());
  std::ranges::transform(rows, in_base.begin(), [&](auto row) { return set.row_in_base(row); });
  RowSet& selection = new_row_set(rows.size());
  selection.whole = &set.base();
  selection.rows_in_whole = in_base;
  return selection;
}

void Kernel::find_outer_rows(RowSet& set) {
  const RowSet& loop = set.base();
  const auto reached = arena().array<std::uint32_t>(std::min(set.rows, loop.around->rows));
  const auto in_outer = arena().array<std::uint32_t>(set.rows);
  std::uint32_t count = 0;
  for (std::size_t row = 0; row < set.rows; ++row) {
    const std::uint32_t around = loop.rows_around[set.row_in_base(row)];
    if (count == 0 || reached[count - 1] != around) reached[count++] = around;
    in_outer[row] = count - 1;
  }
  set.outer = &select(*loop.around, reached.first(count));
  set.rows_in_outer = in_outer;
}

Column Kernel::gather(Column column, RowNumbers rows) {
  if (column.is_uniform()) return column;
  const auto values = arena().array<Value>(rows.size());
  std::ranges::transform(rows, values.begin(), [&](auto row) { return column[row]; });
  return Column::varying(values);
}

Column Kernel::evaluate(NodeId id, RowSet& set) {
  const Node& node = program_.nodes[id];
  if (node.form == Form::constant) return Column::uniform(&node.value);
  if (const auto known = set.known.find(id); known != set.known.end()) return known->second;

  RowSet& base = set.base();
  const bool is_given =
      node.form == Form::input || node.form == Form::item || node.form == Form::turn;
  Column column;
  if (base.around != nullptr && !std::ranges::binary_search(node.loops, base.loop)) {
    if (set.outer == nullptr) find_outer_rows(set);
    column = gather(evaluate(id, *set.outer), set.rows_in_outer);
  } else if (set.whole != nullptr && (is_given || base.known.contains(id))) {
    column = gather(evaluate(id, base), set.rows_in_whole);
  } else {
    try {
      column = compute(node, set);
    } catch (Error& error) {
      if (!error.has_location()) error.diagnostic.location = node.location;
      throw;
    }
  }
  set.known.emplace(id, column);
  return column;
}

/// Splits the rows by key, and evaluates each group's own node on that group alone.
template <class NodeOfKey>
Column Kernel::dispatch(Column keys, RowSet& set, const NodeOfKey& node_of_key) {
  if (keys.is_uniform()) return evaluate(node_of_key(keys[0]), set);
  const auto values = arena().array<Value>(set.rows);
  const auto group = arena().array<std::uint32_t>(set.rows);
  std::pmr::vector<Value> done(&arena());
  for (std::uint32_t first = 0; first < set.rows; ++first) {
    if (std::ranges::find(done, keys[first]) != done.end()) continue;
    done.push_back(keys[first]);
    std::size_t count = 0;
    for (std::uint32_t row = first; row < set.rows; ++row) {
      if (keys[row] == keys[first]) group[count++] = row;
    }
    const Column results = evaluate(node_of_key(keys[first]), select(set, group.first(count)));
    for (std::size_t i = 0; i < count; ++i) values[group[i]] = results[i];
  }
  return Column::varying(values);
}

Column Kernel::compute(const Node& node, RowSet& set) {
  switch (node.form) {
    case Form::input:
      read_.insert(node.input);
      return inputs_[static_cast<std::size_t>(node.input)];
    case Form::item: return set.items;
    case Form::turn: return set.turns;
    case Form::choice:
      return dispatch(evaluate(node.arguments[0], set), set,
                      [&](Value holds) { return node.arguments[holds.as<bool>() ? 1 : 2]; });
    case Form::property: return property(node, set);
    case Form::loop:
      if (node.loops.empty() && !node.inputs.intersects(varying_)) {
        const std::array<std::uint32_t, 1> any_row = {0};
        return Column::uniform(arena().make(loop(node, select(set, any_row))[0]));
      }
      return loop(node, set);
    default: return call(node, set);
  }
}

Column Kernel::call(const Node& node, RowSet& set) {
  const auto arguments = arena().array<Column>(node.arguments.size());
  std::ranges::transform(node.arguments, arguments.begin(),
                         [&](NodeId id) { return evaluate(id, set); });
  const bool is_uniform = std::ranges::all_of(arguments, &Column::is_uniform);
  const auto results = arena().array<Value>(is_uniform ? 1 : set.rows);
  node.op->run(workspace_, arguments, results);
  return is_uniform ? Column::uniform(results.data()) : Column::varying(results);
}

Column Kernel::property(const Node& node, RowSet& set) {
  // The compiler finds every other cycle, but cannot know which rule this will be.
  constexpr int lookup_limit = 8;
  if (++open_lookups_ > lookup_limit) throw Error("this property depends on itself");
  const Column column = dispatch(evaluate(node.arguments[0], set), set, [&](Value rule) {
    return rule.as<Rule>().property(node.value.as<Text>().text).node;
  });
  --open_lookups_;
  return column;
}

Column Kernel::loop(const Node& node, RowSet& set) {
  const Column lists = evaluate(node.arguments[0], set);
  std::size_t total = 0;
  for (std::size_t row = 0; row < set.rows; ++row) total += lists[row].as<List>().size();
  if (static_cast<double>(total) > list_limit) {
    throw Error(
        fmt::format("this loop takes {} turns, and the limit is {:.0f}", total, list_limit));
  }

  const auto items = arena().array<Value>(total);
  const auto turns = arena().array<Value>(total);
  const auto rows_around = arena().array<std::uint32_t>(total);
  for (std::uint32_t row = 0, next = 0; row < set.rows; ++row) {
    std::uint64_t turn = 0;
    for (const Value item : lists[row].as<List>()) {
      items[next] = item;
      turns[next] = Value::of(turn++);
      rows_around[next++] = row;
    }
  }
  RowSet& inside = new_row_set(total);
  inside.loop = node.loop;
  inside.around = &set;
  inside.rows_around = rows_around;
  inside.items = Column::varying(items);
  inside.turns = Column::varying(turns);

  const auto kept = arena().array<std::uint32_t>(total);
  const Column filter = total > 0 ? evaluate(node.arguments[1], inside) : Column();
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < total; ++row) {
    if (filter[row].as<bool>()) kept[count++] = row;
  }
  const Column bodies =
      count > 0 ? evaluate(node.arguments[2], select(inside, kept.first(count))) : Column();

  std::size_t next = 0;
  return Column::varying(make_list(arena(), static_cast<double>(set.rows), [&](std::size_t row) {
    const std::size_t first = next;
    while (next < count && rows_around[kept[next]] == row) ++next;
    return make_list(arena(), static_cast<double>(next - first),
                     [&](std::size_t i) { return bodies[first + i]; });
  }));
}

}  // namespace wayside
