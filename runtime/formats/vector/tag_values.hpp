#pragma once

// The values of a map's tags, as mappers and GIS tools spell them.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/schema/text.hpp"

namespace wayside {

/// In lower case, without spaces round it.
std::string plain_value(std::string_view text);

/// The distinct plain values of a tag: one, or those of a list such as `a;b`, Python's `['a', 'b']`
/// or GDAL's `(2:a,b)`. What tables write in an empty cell, such as `nan`, is no value.
std::vector<std::string> values_in(std::string_view text);

// Each takes a plain value, and gives nothing unless it understands all of it.

std::optional<bool> truth_in(std::string_view value);
std::optional<int> whole_in(std::string_view value, int least, int most);
/// In metres, from such as `6`, `6,5 m`, `20 ft` or `12'6"`.
std::optional<double> length_in(std::string_view value);

template <class Words>
bool is_among(std::string_view word, const Words& words) {
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return is_among<decltype(words)>(word, words);
}

}  // namespace wayside
