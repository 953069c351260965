#pragma once

#include "compiler/syntax/tree.hpp"

namespace wayside::grammar {

/// The state of one parse: the nodes made so far, the comments, and the wording of mistakes.
class Reader {
 public:
  struct Mode {
    bool lines_matter = true;
    int depth = 0;
  };

  Reader(const Source& source, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics) {}

  /// Replaces the stack from `first` up with one node that has those as its children.
  void reduce(Tag tag, std::size_t first, const char* begin, const char* end);
  void keep_comment(const char* begin, const char* end);

  [[nodiscard]] Error expected(std::string_view what, const char* at) const;
  [[nodiscard]] Error too_deep(const char* at) const;
  void report(const Error& error);

  /// Where to go on reading after a mistake in the item that starts at `begin`.
  [[nodiscard]] const char* end_of_item(const char* begin, const Location& mistake) const;

  Tree finish() { return {std::move(stack.back()), std::move(comments_)}; }

  std::vector<Syntax> stack;
  Mode mode;

 private:
  [[nodiscard]] Location locate(const char* begin, const char* end) const;

  const Source& source_;
  Diagnostics& diagnostics_;
  std::vector<Location> comments_;
};

}  // namespace wayside::grammar
