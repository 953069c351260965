#include "cli/preview/json_edits.hpp"

#include <algorithm>

#include "cli/preview/list_edits.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside::preview {
namespace {

using Json = nlohmann::json;

std::size_t end_of_value(std::string_view text, std::size_t at) {
  for (int depth = 0;; at = skip_gap(text, at)) {
    const char first = text.at(at++);
    if (first == '"') {
      while (text.at(at) != '"') at += text[at] == '\\' ? 2 : 1;
      ++at;
    } else if (first == '[' || first == '{') {
      ++depth;
    } else if (first == ']' || first == '}') {
      --depth;
    } else if (first != ',' && first != ':') {
      at = std::min(text.find_first_of(",]}/ \t\r\n", at), text.size());
    }
    if (depth == 0) return at;
  }
}

/// An array or an object, whose items are then its members.
struct Container : WrittenList {
  Container(std::string_view text, std::size_t bracket) : WrittenList{bracket + 1} {
    for (std::size_t at = skip_gap(text, opening); text.at(at) != ']' && text[at] != '}';) {
      const std::size_t begin = at;
      if (text[bracket] == '{') {
        at = end_of_value(text, begin);
        keys.push_back(Json::parse(text.substr(begin, at - begin)));
        at = skip_gap(text, skip_gap(text, at) + 1);
      }
      values.push_back({at, end_of_value(text, at)});
      items.push_back({begin, values.back().end});
      at = skip_gap(text, values.back().end);
      if (text.at(at) == ',') at = skip_gap(text, at + 1);
    }
  }

  /// Of a key that is given twice, the last counts.
  [[nodiscard]] std::size_t index_of(const std::string& key) const {
    return static_cast<std::size_t>(keys.rend() - std::find(keys.rbegin(), keys.rend(), key)) - 1;
  }

  std::vector<std::string> keys;
  std::vector<Extent> values;
};

bool is_same(const Json& a, const Json& b) {
  if (a.is_number() && b.is_number()) return a.get<double>() == b.get<double>();
  if (!a.is_structured() || a.type() != b.type() || a.size() != b.size()) return a == b;
  for (auto one = a.begin(), other = b.begin(); one != a.end(); ++one, ++other) {
    if ((a.is_object() && one.key() != other.key()) || !is_same(*one, *other)) return false;
  }
  return true;
}

/// On one line, in the order and with the spaces that a person would give a road.
std::string line_of(const Json& value) {
  if (!value.is_structured()) return value.dump();
  std::vector<std::pair<int, std::string>> items;
  for (const auto& [key, item] : value.items()) {
    items.emplace_back(key == "id"       ? 0
                       : key == "points" ? 2
                                         : 1,
                       (value.is_object() ? Json(key).dump() + ": " : "") + line_of(item));
  }
  std::ranges::stable_sort(items, {}, &std::pair<int, std::string>::first);
  std::string text;
  for (const auto& [rank, item] : items) text += (text.empty() ? "" : ", ") + item;
  return value.is_object() ? '{' + text + '}' : '[' + text + ']';
}

std::vector<std::string> lines_of(const Json& array, std::size_t begin, std::size_t end) {
  std::vector<std::string> lines;
  for (std::size_t i = begin; i < end; ++i) lines.push_back(line_of(array[i]));
  return lines;
}

// Each of these works from the end backwards, so that the offsets yet to be used stay right.
void edit_value(std::string& text, const Extent& value, const Json& before, const Json& after);

void edit_object(std::string& text, std::size_t bracket, const Json& before, const Json& after) {
  const Container object(text, bracket);
  std::vector<std::string> added;
  for (const auto& [key, value] : after.items()) {
    if (!before.contains(key)) added.push_back(Json(key).dump() + ": " + line_of(value));
  }
  insert_items(text, object, object.items.size(), added);
  for (std::size_t i = object.items.size(); i-- > 0;) {
    const std::string& key = object.keys[i];
    if (!after.contains(key)) {
      remove_item(text, Container(text, bracket), i);
    } else if (!is_same(before[key], after[key]) && object.index_of(key) == i) {
      edit_value(text, object.values[i], before[key], after[key]);
    }
  }
}

/// Items are added or removed in one place: before those at the end that are the same.
void edit_array(std::string& text, std::size_t bracket, const Json& before, const Json& after) {
  const Container array(text, bracket);
  std::size_t old_end = before.size();
  std::size_t new_end = after.size();
  std::size_t first = 0;
  while (first < std::min(old_end, new_end) && is_same(before[first], after[first])) ++first;
  while (first < std::min(old_end, new_end) && is_same(before[old_end - 1], after[new_end - 1])) {
    --old_end;
    --new_end;
  }
  insert_items(text, array, old_end, lines_of(after, old_end, new_end));
  for (std::size_t i = old_end; i-- > first;) {
    if (i >= new_end) {
      remove_item(text, Container(text, bracket), i);
    } else {
      edit_value(text, array.values[i], before[i], after[i]);
    }
  }
}

void edit_value(std::string& text, const Extent& value, const Json& before, const Json& after) {
  if (is_same(before, after)) return;
  if (before.is_object() && after.is_object()) {
    edit_object(text, value.begin, before, after);
  } else if (before.is_array() && after.is_array()) {
    edit_array(text, value.begin, before, after);
  } else {
    text.replace(value.begin, value.size(), line_of(after));
  }
}

/// The list that holds an item, and its index there. A key that is given twice has several lists.
std::pair<Container, std::size_t> find_item(std::string_view text, const std::string& key,
                                            std::size_t from_end) {
  const Container root(text, skip_gap(text, 0));
  for (std::size_t i = root.keys.size(); i-- > 0;) {
    if (root.keys[i] != key || text[root.values[i].begin] != '[') continue;
    const Container list(text, root.values[i].begin);
    if (from_end <= list.items.size()) return {list, list.items.size() - from_end};
    from_end -= list.items.size();
  }
  throw Error("the file has no such item");
}

}  // namespace

std::string with_json_items(std::string text, const std::string& key, const Json& list,
                            std::optional<std::size_t> index, const Json& items) {
  const auto [written, place] = find_item(text, key, list.size() - index.value_or(list.size()));
  if (!index) {
    insert_items(text, written, place, lines_of(items, 0, items.size()));
  } else if (items.empty()) {
    remove_item(text, written, place);
  } else {
    insert_items(text, written, place + 1, lines_of(items, 1, items.size()));
    edit_value(text, written.values[place], list[*index], items[0]);
  }
  return text;
}

}  // namespace wayside::preview
