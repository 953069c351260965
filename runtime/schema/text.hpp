#pragma once

// Helpers for reading text. None depends on the locale.

#include <optional>
#include <string>
#include <string_view>

namespace wayside {

/// The text without the characters of `padding` at either end.
std::string_view trimmed(std::string_view text, std::string_view padding = " \t\r\n");

/// Changes only ASCII letters.
std::string lower_case(std::string_view text);

/// Turns each `%20` or the like of a URI into its byte. Any other `%` stays as it is.
std::string percent_decoded(std::string_view text);

struct LeadingNumber {
  double value;        ///< NaN if it is out of a double's range.
  std::size_t length;  ///< In characters.
};

/// The number that a text starts with, if any. Its decimal mark is a point or a comma.
std::optional<LeadingNumber> leading_number(std::string_view text);

}  // namespace wayside
