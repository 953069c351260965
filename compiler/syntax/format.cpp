#include "compiler/syntax/format.hpp"

#include <algorithm>
#include <utility>

namespace wayside {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view hard_space = "\xc2\xa0";
constexpr std::string_view punctuation = "()[]{},:=.";

struct Token {
  std::string_view text;
  Tag owner;           ///< A leaf's own tag; for a keyword or punctuation, that of its node.
  std::size_t anchor;  ///< The token from whose line it is indented, if it starts a line.
  int indent;          ///< By how much.
  int breaks;          ///< Line ends before it.
  bool is_leaf = false;
  bool is_sign = false;  ///< A minus with nothing on its left.

  [[nodiscard]] bool is_comment() const { return text.starts_with("//"); }
  [[nodiscard]] bool is(std::string_view marks) const {
    return !is_leaf && text.size() == 1 && marks.find(text[0]) != std::string_view::npos;
  }
};

class Scanner {
 public:
  explicit Scanner(const Tree& tree) : text_(tree.root.location.source->text) {
    tokens.push_back({"", Tag::file, 0, 0, 0});
    add(tree.root, {0, 0}, 0);
    scan_to(text_.size(), Tag::file, {0, 0}, nullptr);
  }

  std::vector<Token> tokens;  ///< After an empty one, which stands for the margin.

 private:
  struct Place {
    std::size_t anchor;
    int indent;
  };

  /// Adds a node's tokens. The first is indented as `first` says. The others are indented from the
  /// token `head`, or from the first if `head` is 0.
  void add(const Syntax& node, Place first, std::size_t head) {
    if (node.tag >= Tag::name && node.tag <= Tag::type) {
      tokens.push_back(
          {node.text(), node.tag, first.anchor, first.indent, std::exchange(breaks_, 0), true});
      next_ = node.location.end;
      return;
    }
    const std::size_t start = tokens.size();
    Place rest = node.tag == Tag::file ? first : Place{head > 0 ? head : start, 1};
    const auto scan = [&](std::size_t end) {
      if (tokens.size() == start && next_ < end && node.tag != Tag::file)
        scan_one(node.tag, first, &rest);
      scan_to(end, node.tag, rest, &rest);
    };
    for (const Syntax& child : node.children) {
      if (!child.is_given()) continue;
      scan(child.location.begin);
      const bool is_last = &child == &node.children.back();
      const bool goes_on =
          is_last && node.tag == Tag::choice && child.tag == Tag::choice && breaks_ == 0;
      Place place = tokens.size() == start ? first : rest;
      // The value of a `then`, an `else` or a comprehension stands under the line that leads to it.
      if ((node.tag == Tag::choice && &child != node.children.data()) ||
          (is_last && node.tag == Tag::comprehension))
        place = {latest_mark_, 1};
      add(child, place, goes_on ? rest.anchor : 0);
      if (node.tag == Tag::unary && !is_last) tokens.back().is_sign = child.text() == "-";
    }
    scan(node.location.end);
  }

  void scan_to(std::size_t end, Tag owner, const Place& place, Place* rest) {
    while (next_ < end) scan_one(owner, place, rest);
  }

  /// Reads a space, a comment, punctuation or a keyword. An opening bracket becomes the anchor of
  /// the `rest` of the node.
  void scan_one(Tag owner, Place place, Place* rest) {
    const std::string_view ahead = text_.substr(next_);
    if (spaces.find(ahead[0]) != std::string_view::npos || ahead.starts_with(hard_space)) {
      breaks_ += ahead[0] == '\n' ? 1 : 0;
      next_ += ahead.starts_with(hard_space) ? hard_space.size() : 1;
      return;
    }
    const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
    const std::string_view word =
        ahead.starts_with("//") ? ahead.substr(0, ahead.find_first_of("\r\n"))
        : punctuation.find(ahead[0]) != std::string_view::npos
            ? ahead.substr(0, 1)
            : std::string_view(ahead.begin(),
                               std::find_if_not(ahead.begin() + 1, ahead.end(), is_letter));
    next_ += word.size();
    Token& token =
        tokens.emplace_back(Token{word.substr(0, word.find_last_not_of(spaces) + 1), owner,
                                  place.anchor, place.indent, std::exchange(breaks_, 0)});
    if (token.is(")]}")) token.indent = 0;
    if (token.is("([{")) *rest = {tokens.size() - 1, 1};
    if (!token.is_comment()) latest_mark_ = tokens.size() - 1;
  }

  std::string_view text_;
  std::size_t next_ = 0;
  std::size_t latest_mark_ = 0;
  int breaks_ = 0;
};

bool has_space_between(const Token& left, const Token& right) {
  if (right.is_comment()) return true;
  if (left.is_sign || left.is("([.") || right.is(")],.")) return false;
  if (right.is(":")) return right.owner == Tag::rule;
  if (right.is("(")) return right.owner != Tag::call && right.owner != Tag::parameters;
  if (right.is("[")) return right.owner != Tag::index;
  return !(left.is("{") && right.is("}"));
}

/// In a list or a body, the end of a line does as well as a comma.
bool is_idle_comma(const Token& token, const Token* next) {
  const bool separates_items =
      token.owner == Tag::list || token.owner == Tag::body || token.owner == Tag::file;
  return token.is(",") &&
         (next == nullptr || next->is(")]}") ||
          (separates_items && (token.breaks > 0 || next->breaks > 0 || next->is_comment())));
}

void append(const Token& token, std::string& text) {
  if (token.owner != Tag::type) {
    text += token.text;
    return;
  }
  for (const char c : token.text)
    text += c == '|' ? " | " : c == ' ' || c == '\t' ? "" : std::string(1, c);
}

}  // namespace

std::string formatted(const Tree& tree) {
  const std::string& source = tree.root.location.source->text;
  const std::size_t first_end = source.find('\n');
  const bool has_returns =
      first_end != std::string::npos && first_end > 0 && source[first_end - 1] == '\r';
  const std::string_view line_end = has_returns ? "\r\n" : "\n";

  const std::vector<Token> tokens = Scanner(tree).tokens;
  std::vector<int> indents(tokens.size());  // of the line that each is on
  std::string text;
  const Token* left = nullptr;

  for (std::size_t i = 1, line = 0, owed = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const std::size_t breaks =
        std::max(std::exchange(owed, 0), static_cast<std::size_t>(token.breaks));
    indents[i] = indents[line];
    if (is_idle_comma(token, i + 1 < tokens.size() ? &tokens[i + 1] : nullptr)) {
      owed = breaks;
      continue;
    }
    if (left != nullptr && breaks > 0) {
      text += line_end;
      if (breaks > 1 && !left->is("([{") && !token.is(")]}")) text += line_end;
      indents[line = i] = indents[token.anchor] + token.indent;
      text.append(2 * static_cast<std::size_t>(indents[i]), ' ');
    } else if (left != nullptr && has_space_between(*left, token)) {
      text += ' ';
    }
    append(token, text);

    left = &token;
  }
  return text.empty() ? text : text.append(line_end);
}

}  // namespace wayside
