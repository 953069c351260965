#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

/// What a node of the syntax tree is. The words in each example name its children.
enum class Tag : std::uint8_t {
  missing,  ///< Stands for an optional child that was left out.
  broken,   ///< Stands for text that could not be read. The mistake is already reported.
  name,
  symbol,
  number,
  string,
  colour,
  keyword,
  type,
  file,           ///< Its children are its items.
  import,         ///< `import path as alias`
  rule,           ///< `kind name : parent body`
  body,           ///< `{ }`. Its children are its items.
  property,       ///< `name = value`
  param,          ///< `param name: type = value in bounds`
  let,            ///< `let name = value`
  function,       ///< `fn name(parameters) = value`
  parameters,     ///< Its children are `named`, with their defaults as values.
  named,          ///< `name: value` in a call; `name = value` as a parameter or a setting
  group,          ///< `(value)`
  list,           ///< Its children are its values.
  comprehension,  ///< Its children are its clauses, and then the value of each item.
  for_clause,     ///< `for name in value`
  if_clause,      ///< `if condition`
  choice,         ///< `if condition then if_true else if_false`
  unary,          ///< `symbol value`
  binary,         ///< `left symbol right`
  call,           ///< `callee(arguments)`
  member,         ///< `base.name`
  index,          ///< `base[index]`
  nested_rule,    ///< `parent body`
};

/// A node of the syntax tree. Its children go by the names that `Tag` shows, as in
/// `param.bounds()`. To ask for one that its tag does not have throws `std::out_of_range`.
struct Syntax {
  enum class Field : std::uint8_t {
    alias,
    base,
    body,
    bounds,
    callee,
    condition,
    if_false,
    if_true,
    index,
    kind,
    left,
    name,
    parameters,
    parent,
    path,
    right,
    symbol,
    type,
    value,
  };

  Tag tag = Tag::missing;
  Location location;
  std::vector<Syntax> children = {};  ///< In the order of the text.
  int height = 0;                     ///< Levels of nodes beneath it.

  [[nodiscard]] std::string_view text() const { return location.text(); }
  [[nodiscard]] bool is_given() const { return tag != Tag::missing; }

  [[nodiscard]] const Syntax& alias() const { return child(Field::alias); }
  [[nodiscard]] const Syntax& base() const { return child(Field::base); }
  [[nodiscard]] const Syntax& body() const { return child(Field::body); }
  [[nodiscard]] const Syntax& bounds() const { return child(Field::bounds); }
  [[nodiscard]] const Syntax& callee() const { return child(Field::callee); }
  [[nodiscard]] const Syntax& condition() const { return child(Field::condition); }
  [[nodiscard]] const Syntax& if_false() const { return child(Field::if_false); }
  [[nodiscard]] const Syntax& if_true() const { return child(Field::if_true); }
  [[nodiscard]] const Syntax& index() const { return child(Field::index); }
  [[nodiscard]] const Syntax& kind() const { return child(Field::kind); }
  [[nodiscard]] const Syntax& left() const { return child(Field::left); }
  [[nodiscard]] const Syntax& name() const { return child(Field::name); }
  [[nodiscard]] const Syntax& parameters() const { return child(Field::parameters); }
  [[nodiscard]] const Syntax& parent() const { return child(Field::parent); }
  [[nodiscard]] const Syntax& path() const { return child(Field::path); }
  [[nodiscard]] const Syntax& right() const { return child(Field::right); }
  [[nodiscard]] const Syntax& symbol() const { return child(Field::symbol); }
  [[nodiscard]] const Syntax& type() const { return child(Field::type); }
  [[nodiscard]] const Syntax& value() const { return child(Field::value); }

  /// Of a call. Each is a value, or is `named`.
  [[nodiscard]] std::span<const Syntax> arguments() const { return std::span(children).subspan(1); }

 private:
  [[nodiscard]] const Syntax& child(Field field) const;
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
