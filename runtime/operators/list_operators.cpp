#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/operators/families.hpp"

namespace wayside {
namespace {

Value item_at(const List& list, double index) {
  if (!(index >= 0 && index < static_cast<double>(list.size())) || index != std::floor(index)) {
    throw Error(
        fmt::format("a list of {} has no item {}; the first is item 0", list.size(), index));
  }
  return list[static_cast<std::size_t>(index)];
}

const List& filled(const List& list) {
  if (list.empty()) throw Error("the list is empty");
  return list;
}

List flatten(const List& lists, Arena& arena) {
  double count = 0;
  for (const Value list : lists) count += static_cast<double>(list.as<List>().size());
  const std::span<Value> items = new_list(arena, count);
  auto next = items.begin();
  for (const Value list : lists) next = std::ranges::copy(list.as<List>(), next).out;
  return items;
}

void gather_list(Workspace& workspace, std::span<const Column> items, std::span<Value> lists) {
  for (std::size_t row = 0; row < lists.size(); ++row) {
    const List list = make_list(workspace.arena, static_cast<double>(items.size()),
                                [&](std::size_t i) { return items[i][row]; });
    lists[row] = Value::of(list, workspace.arena);
  }
}

}  // namespace

std::span<Value> new_list(Arena& arena, double count) {
  if (!(count <= list_limit)) {
    throw Error(fmt::format("this makes {:.0f} items, and the limit is {:.0f}", count, list_limit));
  }
  return arena.array<Value>(static_cast<std::size_t>(std::max(count, 0.0)));
}

void define_list_operators(Operators& operators) {
  Operators& all = operators;
  all.push_back({parse_signature("<list>() -> [<any>]"), "", gather_list});
  define(all, "[](list: [<any>], index: number) -> <any>", "",
         [](const List& list, double index) { return item_at(list, index); });
  define(all, "<count up>(range: range) -> [number]", "", [](const Range& range, Workspace& work) {
    const double first = std::ceil(range.low);
    return make_list(work.arena, std::floor(range.high) - first + 1,
                     [&](std::size_t i) { return first + static_cast<double>(i); });
  });
  define(all, "+(a: [<any>], b: [<any>]) -> [<any>]", "", [](Value a, Value b, Workspace& work) {
    return flatten(std::array{a, b}, work.arena);
  });
  define(all, "count(list: [<any>]) -> number", "How many items a list has.",
         [](const List& list) { return static_cast<double>(list.size()); });
  define(all, "first(list: [<any>]) -> <any>", "The first item.",
         [](const List& list) { return filled(list).front(); });
  define(all, "last(list: [<any>]) -> <any>", "The last item.",
         [](const List& list) { return filled(list).back(); });
  define(all, "flatten(lists: [[<any>]]) -> [<any>]", "The items of several lists as one list.",
         [](const List& lists, Workspace& work) { return flatten(lists, work.arena); });
  define(all, "sum(list: [<number>]) -> <number>", "All items added up.", [](const List& list) {
    double sum = 0;
    for (const Value item : list) sum += item.number();
    return sum;
  });
  define(all, "min(list: [<number>]) -> <number>", "The least item.",
         [](const List& list) { return std::ranges::min(filled(list), {}, &Value::number); });
  define(all, "max(list: [<number>]) -> <number>", "The greatest item.",
         [](const List& list) { return std::ranges::max(filled(list), {}, &Value::number); });
  define(all, "steps(count: number) -> [number]", "0 to 1 in `count` even steps, with both ends.",
         [](double count, Workspace& work) {
           const double whole = std::max(1.0, std::round(count));
           return make_list(work.arena, whole + 1,
                            [&](std::size_t i) { return static_cast<double>(i) / whole; });
         });
}

}  // namespace wayside
