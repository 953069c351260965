#include "compiler/syntax/tree.hpp"

#include <algorithm>

namespace wayside {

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
