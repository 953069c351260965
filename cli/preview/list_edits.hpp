#pragma once

#include <string>
#include <vector>

// Adds and removes items of a bracketed list, in JSON or in a rule file, and leaves the other
// items, the comments and the layout as they are.

namespace wayside::preview {

/// A run of bytes in a text.
struct Extent {
  std::size_t begin;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

struct WrittenList {
  std::size_t opening;  ///< Just after the bracket.
  std::vector<Extent> items = {};
  bool lines_need_commas = true;  ///< In a rule file, a line end parts items too.
};

/// The first offset from `at` on that is in neither a space nor a comment.
std::size_t skip_gap(std::string_view text, std::size_t at);

/// That of the line at an offset, else of the one before, else LF.
std::string_view line_end_near(std::string_view text, std::size_t at);

/// Makes `added` the items from `index` on, laid out as the one before them is.
void insert_items(std::string& text, const WrittenList& list, std::size_t index,
                  const std::vector<std::string>& added);

/// It takes one comma with it, and its line if nothing else is there.
void remove_item(std::string& text, const WrittenList& list, std::size_t index);

}  // namespace wayside::preview
