#include "runtime/formats/raster/header_text.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/formats/files/files.hpp"

namespace wayside {

std::optional<double> number_in(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  // ArcGIS writes a decimal comma where the locale has one, and never groups digits. The largest
  // double, which marks voids, is out of range once its digits are rounded, and so reads as NaN.
  const std::optional<LeadingNumber> number = leading_number(text);
  return number && number->length == text.size() ? std::optional(number->value) : std::nullopt;
}

Location location_of(std::string_view word, const Source& source) {
  const auto begin = static_cast<std::uint32_t>(word.data() - source.text.data());
  return {&source, begin, begin + static_cast<std::uint32_t>(word.size())};
}

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t to = std::min(text.find_first_of(separators, from), text.size());
    if (const auto part = trimmed(text.substr(from, to - from)); !part.empty())
      parts.push_back(part);
    from = to + 1;
  }
  return parts;
}

std::optional<double> length_named(std::string_view name) {
  static constexpr std::array<std::pair<double, std::string_view>, 7> spellings = {{
      {1, "m metre meter metres meters masl"},
      {0.3048, "ft foot feet internationalfoot internationalfeet footintl intlfeet"},
      {1200.0 / 3937,
       "ussurveyfoot ussurveyfeet surveyfoot surveyfeet ftus usft footus feetus usfoot usfeet"},
      {0.1, "dm decimetre decimeter decimetres decimeters"},
      {0.01, "cm centimetre centimeter centimetres centimeters"},
      {0.001, "mm millimetre millimeter millimetres millimeters"},
      {1000, "km kilometre kilometer kilometres kilometers"},
  }};
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char c) {
    return std::string_view(" \t\r\n_-.()").find(c) != std::string_view::npos;
  });
  for (const auto& [metres, names] : spellings) {
    if (std::ranges::count(parts_of(names), letters) > 0) return metres;
  }
  return std::nullopt;
}

}  // namespace wayside
