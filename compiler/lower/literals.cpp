#include "compiler/lower/literals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace wayside {
namespace {

const Syntax* first_bare_number(const Syntax& expression) {
  if (expression.tag == Tag::number) {
    const char last = expression.text().back();
    return last >= '0' && last <= '9' ? &expression : nullptr;
  }
  for (const Syntax& child : expression.children) {
    if (const Syntax* number = first_bare_number(child)) return number;
  }
  return nullptr;
}

}  // namespace

Quantity read_number(const Syntax& literal) {
  const std::string_view text = literal.text();
  double number = 0;
  const auto [digits_end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || number > 1e18)
    throw Error(literal.location, "this number is out of range");
  const std::string_view suffix(digits_end, text.end());
  if (suffix.empty()) return {number, {}};
  const auto* unit = std::ranges::find(units, suffix, &Unit::name);
  if (unit == units.end()) {
    throw Error(literal.location, fmt::format("`{}` is not a unit", suffix),
                "the units are mm, cm, m, km, ft, deg, rad and %");
  }
  return {number * unit->times / unit->over, unit->dimension};
}

Colour read_colour(const Syntax& literal) {
  const std::string_view digits = literal.text().substr(1);
  std::uint32_t rgb = 0;
  if (digits.size() != 6 ||
      std::from_chars(digits.begin(), digits.end(), rgb, 16).ptr != digits.end()) {
    throw Error(literal.location, "a colour has six hexadecimal digits, as in `#e8412c`");
  }
  return static_cast<Colour>(rgb);
}

std::string read_string(const Syntax& literal) {
  const std::string_view quoted = literal.text();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && quoted[++i] != '\\' && quoted[i] != '"') {
      throw Error(literal.location, R"(in a string, `\` may only stand before `"` or `\`)",
                  "separate folders with `/`, on Windows too");
    }
    text += quoted[i];
  }
  return text;
}

std::string unit_hint(const Syntax& expression, const Type& given, const Type& wanted) {
  const Syntax* number = first_bare_number(expression);
  if (number == nullptr || given.base != wanted.base || given.dimension != Dimension{}) return {};
  const std::string_view digits = number->text();
  if (wanted.dimension == Dimension{1, 0})
    return fmt::format("give it a unit, as in `{}m`", digits);
  if (wanted.dimension == Dimension{0, 1})
    return fmt::format("give it a unit, as in `{}deg`", digits);
  if (wanted.dimension == Dimension{-1, 0})
    return "write it as a count over a length, as in `1 / 5m`";
  return {};
}

}  // namespace wayside
