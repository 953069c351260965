#pragma once

#include <string>
#include <vector>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// What a piece of syntax is, and in the comments its children.
enum class Tag : std::uint8_t {
  missing,  ///< Stands for a child that was left out.
  broken,   ///< Stands for text that could not be read. The mistake is already reported.
  name,
  symbol,
  number,
  string,
  colour,
  keyword,
  type,
  file,           ///< items
  import,         ///< string, alias
  rule,           ///< kind, name, parent, body
  body,           ///< items
  property,       ///< name, value
  param,          ///< name, type, value, bounds
  let,            ///< name, value
  function,       ///< name, parameters, value
  parameters,     ///< named: name and default
  named,          ///< name, value
  group,          ///< value in parentheses
  list,           ///< values
  comprehension,  ///< clauses, then the value
  for_clause,     ///< name, list
  if_clause,      ///< condition
  choice,         ///< condition, then, else
  unary,          ///< symbol, value
  binary,         ///< left, symbol, right
  call,           ///< function, then values and named
  member,         ///< value, name
  index,          ///< list, index
  nested_rule,    ///< parent, body
};

struct Syntax {
  Tag tag = Tag::missing;
  Location location;
  std::vector<Syntax> children = {};
  int height = 0;

  [[nodiscard]] std::string_view text() const { return location.text(); }
  [[nodiscard]] bool is_given() const { return tag != Tag::missing; }
  const Syntax& operator[](std::size_t child) const { return children[child]; }
};

struct Tree {
  Syntax root;
  std::vector<Location> comments;  ///< In order.

  /// The `///` lines directly above an item, joined.
  [[nodiscard]] std::string doc_of(const Syntax& item) const;
};

/// How deep brackets and chains of operators may go.
inline constexpr int nesting_limit = 200;

/// Always gives a tree: what cannot be read is reported, and skipped up to the next item.
Tree parse_file(const Source& source, Diagnostics& diagnostics);

/// Reads `Rule.property = value` as a `named` whose name is a `member`.
Tree parse_setting(const Source& source, Diagnostics& diagnostics);

}  // namespace wayside
