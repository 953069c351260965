#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include "runtime/graph/value.hpp"
#include "runtime/schema/diagnostic.hpp"
#include "runtime/schema/signature.hpp"

namespace wayside {

class Ground;
class Models;

/// What an operator may use besides its arguments.
struct Workspace {
  Arena& arena;
  const Ground* ground = nullptr;  ///< Absent until the terrain is shaped.
  const Models* models = nullptr;  ///< Absent while compiling.
};

/// A pure function over columns. It throws `Error` for an argument that it cannot take.
struct Operator : Signature {
  using Run = void (*)(Workspace&, std::span<const Column> arguments, std::span<Value> results);

  std::string_view doc;  ///< Empty for those that only the compiler calls.
  Run run = nullptr;
  bool needs_build = false;  ///< If so, it is never folded into a constant.
};

using Operators = std::vector<Operator>;

namespace detail {

template <class Argument>
decltype(auto) read(Workspace& workspace, std::span<const Column> columns, std::size_t index,
                    std::size_t row) {
  if constexpr (std::is_same_v<Argument, Workspace&>) {
    return (workspace);
  } else if constexpr (std::is_same_v<Argument, const Ground&>) {
    if (workspace.ground == nullptr) throw Error("the ground is not known yet at this stage");
    return *workspace.ground;
  } else if constexpr (std::is_same_v<Argument, const Models&>) {
    if (workspace.models == nullptr) throw Error("a model cannot be loaded at this stage");
    return *workspace.models;
  } else {
    return columns[index][row].as<std::remove_cvref_t<Argument>>();
  }
}

template <class Function, class Result, class... Arguments>
Operator over_rows(Signature signature, std::string_view doc,
                   Result (Function::* /*call*/)(Arguments...) const) {
  const Operator::Run run = [](Workspace& workspace, std::span<const Column> columns,
                               std::span<Value> results) {
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      for (std::size_t row = 0; row < results.size(); ++row) {
        results[row] = Value::of(Function{}(read<Arguments>(workspace, columns, index, row)...),
                                 workspace.arena);
      }
    }
    (std::index_sequence_for<Arguments...>{});
  };
  return {std::move(signature), doc, run,
          ((std::is_same_v<Arguments, const Ground&> || std::is_same_v<Arguments, const Models&>) ||
           ...)};
}

}  // namespace detail

/// Declares an operator by what it does to one row; the loop over the column is compiled around
/// it. The lambda takes the signature's parameters in order, then any `Workspace&`,
/// `const Ground&` or `const Models&` that it needs.
template <class Function>
void define(Operators& operators, std::string_view signature, std::string_view doc,
            Function /*for_one_row*/) {
  operators.push_back(detail::over_rows(parse_signature(signature), doc, &Function::operator()));
}

/// A list of `count` items, of which `item(i)` makes each. Refuses one past `list_limit`.
std::span<Value> new_list(Arena& arena, double count);

template <class Item>
List make_list(Arena& arena, double count, const Item& item) {
  const std::span<Value> items = new_list(arena, count);
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = Value::of(item(i), arena);
  return items;
}

/// What `<within>` holds a property's numbers to.
struct Constraint {
  std::string_view property;
  Type type;
  bool whole = false;
  bool in_percent = false;  ///< As its default is written.
};

}  // namespace wayside
