#include "runtime/formats/vector/tag_values.hpp"

#include <cmath>

#include "runtime/formats/files/files.hpp"

namespace wayside {
namespace {

/// Takes the text up to the first of some characters.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes the number that a text starts with. Its decimal mark is a point or a comma.
std::optional<double> take_number(std::string_view& text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::optional<LeadingNumber> number = leading_number(text.substr(0, 32));
  if (!number) return std::nullopt;
  text.remove_prefix(number->length);
  return number->value;
}

constexpr double foot = 0.3048;
constexpr double inch = 0.0254;

std::optional<double> metres_in(std::string_view unit) {
  if (is_among(unit, {"", "m", "metre", "metres", "meter", "meters"})) return 1;
  if (is_among(unit, {"'", "′", "’", "ft", "foot", "feet"})) return foot;
  if (is_among(unit, {"\"", "''", "″", "”", "in", "inch", "inches"})) return inch;
  if (is_among(unit, {"yd", "yard", "yards"})) return 3 * foot;
  if (unit == "mi") return 5280 * foot;
  if (unit == "km") return 1000;
  if (unit == "cm") return 0.01;
  if (unit == "mm") return 0.001;
  return std::nullopt;
}

}  // namespace

std::string plain_value(std::string_view text) { return lower_case(trimmed(text)); }

std::vector<std::string> values_in(std::string_view text) {
  constexpr std::size_t most_values = 64;
  text = trimmed(text);
  const bool is_python = text.starts_with('[') && text.ends_with(']');
  const bool is_gdal = text.starts_with('(') && text.ends_with(')');
  if (is_python || is_gdal) text = text.substr(1, text.size() - 2);
  if (is_gdal) text.remove_prefix(text.find(':') + 1);
  std::vector<std::string> values;
  while (!text.empty() && values.size() < most_values) {
    std::string_view item = trimmed(take_until(text, is_python || is_gdal ? ",;" : ";"));
    text.remove_prefix(text.empty() ? 0 : 1);
    if (is_python) item = trimmed(item, item.starts_with('"') ? "\"" : "'");
    std::string value = plain_value(item);
    if (!is_among(value, {"", "nan", "none", "null", "<null>", "<na>"}) && !is_among(value, values))
      values.push_back(std::move(value));
  }
  return values;
}

std::optional<bool> truth_in(std::string_view value) {
  if (is_among(value, {"yes", "y", "true", "t", "1", "1.0"})) return true;
  if (is_among(value, {"no", "n", "false", "f", "0", "0.0"})) return false;
  return std::nullopt;
}

std::optional<int> whole_in(std::string_view value, int least, int most) {
  const std::optional<double> number = take_number(value);
  if (!number || !value.empty() || *number != std::round(*number) || *number < least ||
      *number > most)
    return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<double> length_in(std::string_view value) {
  const std::optional<double> number = take_number(value);
  const std::optional<double> unit = metres_in(trimmed(take_until(value, "0123456789"), " ."));
  if (!number || !unit) return std::nullopt;
  if (value.empty()) return *number * *unit;
  const std::optional<double> inches = take_number(value);
  if (*unit != foot || !inches || !(value.empty() || metres_in(trimmed(value, " .")) == inch))
    return std::nullopt;
  return (*number + *inches / 12) * foot;
}

}  // namespace wayside
