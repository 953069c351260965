#include "runtime/schema/type.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/schema/text.hpp"

namespace wayside {
namespace {

struct NamedType {
  std::string_view name;
  std::string_view noun;
  Type type;
};

constexpr std::array<NamedType, 23> named_types = {{
    {"number", "plain number", {Base::number}},
    {"whole", "", {Base::number}},
    {"length", "length", {Base::number, {1, 0}}},
    {"area", "area", {Base::number, {2, 0}}},
    {"frequency", "frequency", {Base::number, {-1, 0}}},
    {"angle", "angle", {Base::number, {0, 1}}},
    {"truth", "truth value", {Base::truth}},
    {"text", "string", {Base::text}},
    {"colour", "colour", {Base::colour}},
    {"range", "range of plain numbers", {Base::range}},
    {"length_range", "range of lengths", {Base::range, {1, 0}}},
    {"angle_range", "range of angles", {Base::range, {0, 1}}},
    {"curve", "curve", {Base::curve}},
    {"point", "point", {Base::point}},
    {"path", "path", {Base::path}},
    {"section", "section", {Base::section}},
    {"mesh", "mesh", {Base::mesh}},
    {"part", "part", {Base::part}},
    {"rule", "rule", {.base = Base::rule, .kinds = KindSet::all()}},
    {"<key>", "draw", {Base::random_key}},
    {"<any>", "value", {Base::any}},
    {"<number>", "number", {Base::any_number}},
    {"<range>", "range", {Base::any_range}},
}};

std::string noun(const Type& type) {
  if (type.depth > 0) {
    if (type.item().is(Base::nothing)) return "empty list";
    std::string items = noun(type.item());
    items.insert(std::min(items.find(" of "), items.size()), items.ends_with("sh") ? "es" : "s");
    return "list of " + items;
  }
  const auto* named = std::ranges::find(named_types, type.required(), &NamedType::type);
  if (named != named_types.end()) return std::string(named->noun);
  if (type.base == Base::rule) {
    std::vector<std::string_view> kinds;
    for (const Kind kind : type.kinds.members()) kinds.push_back(name_of(kind));
    return fmt::format("{} rule", fmt::join(kinds, " or "));
  }
  if (type.base == Base::context) return "context";
  return fmt::format("{} of the unit `{}`", type.base == Base::range ? "range" : "number",
                     show(1, type.dimension));
}

}  // namespace

std::optional<Type> parse_type(std::string_view text) {
  text = trimmed(text, " ");
  if (text.ends_with('?')) {
    std::optional<Type> type = parse_type(text.substr(0, text.size() - 1));
    if (type) type->optional = true;
    return type;
  }
  if (text.starts_with('[') && text.ends_with(']')) {
    const std::optional<Type> item = parse_type(text.substr(1, text.size() - 2));
    return item ? std::optional(item->list()) : std::nullopt;
  }
  const auto* named = std::ranges::find(named_types, text, &NamedType::name);
  if (named != named_types.end()) return named->type;

  Type rules{Base::rule};
  for (std::size_t bar = 0; bar != std::string_view::npos; text.remove_prefix(bar + 1)) {
    bar = text.find('|');
    const std::optional<Kind> kind = find_kind(trimmed(text.substr(0, bar), " "));
    if (!kind) return std::nullopt;
    rules.kinds.insert(*kind);
  }
  return rules;
}

std::vector<std::string> type_names() {
  std::vector<std::string> names(kind_names.begin(), kind_names.end());
  for (const NamedType& named : named_types) {
    if (!named.name.starts_with('<')) names.emplace_back(named.name);
  }
  return names;
}

std::string describe(const Type& type) {
  if (type.is(Base::nothing)) return "`none`";
  const std::string text = noun(type);
  return (text.find_first_of("aeiou") == 0 ? "an " : "a ") + text;
}

std::optional<Type> join(const Type& a, const Type& b) {
  if (a.is_invalid() || b.is_invalid()) return Type{};
  if (b.base == Base::nothing && (a.base != Base::nothing || b.depth < a.depth)) return join(b, a);
  Type both = b;
  both.optional = a.optional || b.optional;
  both.kinds |= a.kinds;
  const bool is_blank = a.base == Base::nothing;
  if (!is_blank && (a.base != b.base || a.dimension != b.dimension)) return std::nullopt;
  if (is_blank ? a.depth <= b.depth : a.depth == b.depth) return both;
  if (b.base != Base::part && b.base != Base::mesh) return std::nullopt;
  both.depth = 0;
  return both;
}

bool fits(const Type& given, const Type& wanted) {
  if (given.is_invalid() || wanted.is_invalid()) return true;
  if (given.is_none()) return wanted.optional;
  const std::optional<Type> both = join(given, wanted);
  return both && both->required() == wanted.required();
}

}  // namespace wayside
