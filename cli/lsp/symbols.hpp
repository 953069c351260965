#pragma once

#include "compiler/lower/analysis.hpp"

namespace wayside {

/// Something that a name can mean.
struct Symbol {
  enum Sort : std::uint8_t { property, value, rule, function, keyword };

  std::string name;
  Sort sort;
  std::string summary;  ///< One line, in the language.
  std::string doc = {};
  Location definition = {};
};

/// The name that an offset in the analysed file is in or just after; it may be empty.
Location word_at(const Source& source, std::uint32_t offset);

/// All that could be written as that word, whether or not its line can be parsed yet. The first of
/// each name is what it would mean.
std::vector<Symbol> symbols_at(const Analysis& analysis, const Location& word);

}  // namespace wayside
