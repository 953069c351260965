#include "compiler/syntax/tree.hpp"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

namespace wayside {

const Syntax& Syntax::child(Field field) const {
  const auto among = [&](std::initializer_list<Field> fields) -> const Syntax& {
    const Field* found = std::ranges::find(fields, field);
    if (found == fields.end()) throw std::out_of_range("this syntax has no such child");
    return children[static_cast<std::size_t>(found - fields.begin())];
  };
  // In the order in which grammar.cpp reads them.
  switch (tag) {
    case Tag::import: return among({Field::path, Field::alias});
    case Tag::rule: return among({Field::kind, Field::name, Field::parent, Field::body});
    case Tag::param: return among({Field::name, Field::type, Field::value, Field::bounds});
    case Tag::function: return among({Field::name, Field::parameters, Field::value});
    case Tag::property:
    case Tag::let:
    case Tag::named:
    case Tag::for_clause: return among({Field::name, Field::value});
    case Tag::group: return among({Field::value});
    case Tag::if_clause: return among({Field::condition});
    case Tag::choice: return among({Field::condition, Field::if_true, Field::if_false});
    case Tag::unary: return among({Field::symbol, Field::value});
    case Tag::binary: return among({Field::left, Field::symbol, Field::right});
    case Tag::call: return among({Field::callee});
    case Tag::member: return among({Field::base, Field::name});
    case Tag::index: return among({Field::base, Field::index});
    case Tag::nested_rule: return among({Field::parent, Field::body});
    default: return among({});
  }
}

std::string Tree::doc_of(const Syntax& item) const {
  std::string doc;
  std::uint32_t below = item.location.begin;
  auto comment = std::ranges::lower_bound(comments, below, {}, &Location::begin);
  while (comment != comments.begin() && (--comment)->text().starts_with("///")) {
    const std::string_view between = Location{comment->source, comment->end, below}.text();
    if (between.find_first_not_of(" \t\r\n") != std::string_view::npos ||
        std::ranges::count(between, '\n') > 1) {
      break;
    }
    std::string_view line = comment->text().substr(3);
    if (line.starts_with(' ')) line.remove_prefix(1);
    doc.insert(0, std::string(line) + (doc.empty() ? "" : " "));
    below = comment->begin;
  }
  return doc;
}

}  // namespace wayside
