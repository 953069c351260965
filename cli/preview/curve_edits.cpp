#include "cli/preview/curve_edits.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cli/preview/list_edits.hpp"
#include "compiler/syntax/tree.hpp"

namespace wayside::preview {
namespace {

/// Where a key's plain numbers are.
struct WrittenKey {
  std::optional<Extent> t = {};
  std::optional<Extent> value = {};
};

struct WrittenCurve {
  WrittenList list;
  std::vector<WrittenKey> keys = {};
  bool has_pairs = false;  ///< Else it lists values alone, which are evenly spaced.

  [[nodiscard]] KeyFreedom freedom_of(std::size_t i) const {
    return {keys[i].t || (!has_pairs && keys[i].value), keys[i].value.has_value()};
  }
};

constexpr std::string_view setting = "R.p = ";

Extent extent_of(const Syntax& syntax) {
  return {syntax.location.begin - setting.size(), syntax.location.end - setting.size()};
}

std::optional<Extent> plain_number(const Syntax& syntax) {
  const bool is_negative = syntax.tag == Tag::unary && syntax.value().tag == Tag::number &&
                           syntax.text().size() == syntax.value().text().size() + 1;
  if (syntax.tag != Tag::number && !is_negative) return std::nullopt;
  return extent_of(syntax);
}

const Syntax* list_of_keys(const Syntax& call) {
  if (call.tag != Tag::call || call.arguments().size() != 1 || call.callee().text() != "curve")
    return nullptr;
  const Syntax& given = call.arguments().front();
  const Syntax& argument = given.tag == Tag::named ? given.value() : given;
  return argument.tag == Tag::list ? &argument : nullptr;
}

std::optional<WrittenCurve> read_curve(const std::string& expression, std::size_t key_count) {
  const Source source{"", std::string(setting) + expression, {}};
  Diagnostics mistakes;
  const Tree tree = parse_setting(source, mistakes);
  const Syntax* list = mistakes.empty() ? list_of_keys(tree.root.value()) : nullptr;
  if (list == nullptr || list->children.size() != key_count) return std::nullopt;
  WrittenCurve curve{{.opening = extent_of(*list).begin + 1, .lines_need_commas = false}};
  bool has_values = false;
  for (const Syntax& item : list->children) {
    const bool is_pair = item.tag == Tag::list && item.children.size() == 2;
    curve.list.items.push_back(extent_of(item));
    curve.keys.push_back(is_pair ? WrittenKey{plain_number(item.children.front()),
                                              plain_number(item.children.back())}
                                 : WrittenKey{.value = plain_number(item)});
    curve.has_pairs |= is_pair;
    has_values |= plain_number(item).has_value();
  }
  // Formulas alone do not show which of the two forms it has.
  return curve.has_pairs || has_values ? std::optional(curve) : std::nullopt;
}

bool is_even(std::span<const CurveKey> keys) {
  const auto last = static_cast<double>(std::max<std::size_t>(keys.size(), 2) - 1);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (std::abs(keys[i].t - static_cast<double>(i) / last) > 1e-6) return false;
  }
  return true;
}

std::string written_key(const CurveKey& key, bool as_pair) {
  return as_pair ? fmt::format("[{:g}, {:g}]", key.t, key.value) : fmt::format("{:g}", key.value);
}

void set_number(std::string& text, const std::optional<Extent>& place, double from, double to) {
  if (from == to) return;
  if (!place) throw Error("that key is a formula; change it in the file");
  text.replace(
      place->begin, place->size(),
      text[place->end - 1] == '%' ? fmt::format("{:g}%", 100 * to) : fmt::format("{:g}", to));
}

/// Gives each value its `t`, so that it stays where it is when the keys are no longer even.
void make_pairs(std::string& text, const WrittenList& list, std::span<const CurveKey> keys) {
  for (std::size_t i = keys.size(); i-- > 0;) {
    text.insert(list.items[i].end, 1, ']');
    text.insert(list.items[i].begin, fmt::format("[{:g}, ", keys[i].t));
  }
}

std::vector<CurveKey> keys_after(std::span<const CurveKey> keys, const KeyEdit& edit) {
  if (edit.index >= keys.size() + (edit.is_new && edit.key ? 1 : 0))
    throw Error("there is no such key");
  std::vector<CurveKey> after(keys.begin(), keys.end());
  const auto place = after.begin() + static_cast<std::ptrdiff_t>(edit.index);
  if (!edit.key) {
    after.erase(place);
  } else if (edit.is_new) {
    after.insert(place, *edit.key);
  } else {
    *place = *edit.key;
  }
  return after;
}

}  // namespace

std::vector<KeyFreedom> freedoms_of(const std::string& expression, std::span<const CurveKey> keys) {
  std::vector<KeyFreedom> freedoms;
  if (const auto curve = read_curve(expression, keys.size())) {
    for (std::size_t i = 0; i < keys.size(); ++i) freedoms.push_back(curve->freedom_of(i));
  }
  return freedoms;
}

std::string edited_curve(std::string expression, std::span<const CurveKey> keys,
                         const KeyEdit& edit) {
  const auto read = [&] {
    std::optional<WrittenCurve> curve = read_curve(expression, keys.size());
    if (!curve) throw Error("that curve is a formula; change it in the file");
    return *curve;
  };
  const bool stays_even = is_even(keys_after(keys, edit));
  WrittenCurve curve = read();
  if (!curve.has_pairs && !stays_even) {
    make_pairs(expression, curve.list, keys);
    curve = read();
  }
  if (!edit.key) {
    if (const KeyFreedom freedom = curve.freedom_of(edit.index); !freedom.t || !freedom.value)
      throw Error("that key is a formula; remove it in the file");
    remove_item(expression, curve.list, edit.index);
  } else if (edit.is_new) {
    insert_items(expression, curve.list, edit.index, {written_key(*edit.key, curve.has_pairs)});
  } else {
    const WrittenKey& written = curve.keys[edit.index];
    set_number(expression, written.value, keys[edit.index].value, edit.key->value);
    if (curve.has_pairs) set_number(expression, written.t, keys[edit.index].t, edit.key->t);
  }
  return expression;
}

std::string written_curve(std::span<const CurveKey> keys) {
  const bool as_pairs = !is_even(keys);
  std::vector<std::string> items;
  for (const CurveKey& key : keys) items.push_back(written_key(key, as_pairs));
  return fmt::format("curve([{}])", fmt::join(items, ", "));
}

}  // namespace wayside::preview
