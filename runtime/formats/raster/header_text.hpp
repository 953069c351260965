// The words and numbers of surveys' headers and sidecars.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/schema/diagnostic.hpp"
#include "runtime/schema/text.hpp"

namespace wayside {

/// `word` must be a view into the source's text.
Location location_of(std::string_view word, const Source& source);

/// The whole text but for spaces round it, with a decimal point or comma.
std::optional<double> number_in(std::string_view text);

/// The parts of a text between any of the separators, without spaces round them or empty ones.
std::vector<std::string_view> parts_of(std::string_view text,
                                       std::string_view separators = " \t\r\n");

/// The metres in a unit such as "ft" or "US survey foot".
std::optional<double> length_named(std::string_view name);

}  // namespace wayside
