#include "compiler/syntax/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/schema/unit.hpp"

namespace wayside::grammar {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view leading_word(std::string_view text) {
  const auto* end = std::ranges::find_if_not(text, [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte >= 0x80 || c == '_' || is_digit(c) ||
           ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
  });
  return {text.begin(), end};
}

std::string_view after_blanks(std::string_view text, std::string_view skipped = " \t") {
  return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

/// Whether a line starts as only an item can: `name =`, `let name`, or `kind Name {`.
bool starts_item(std::string_view line) {
  const std::string_view first = leading_word(line);
  const std::string_view rest = after_blanks(line.substr(first.size()));
  if (first.empty()) return false;
  if (first == "let" || first == "param" || first == "fn" || first == "import") return true;
  if (rest.starts_with('=')) return !rest.starts_with("==");
  const std::string_view second = leading_word(rest);
  return first != "then" && first != "else" && first != "if" && !second.empty() &&
         after_blanks(rest.substr(second.size())).find_first_of("{:") == 0;
}

/// Whether a line cannot be an item of its own, and so goes on from the one above.
bool continues(std::string_view line) {
  const std::string_view first = leading_word(line);
  const bool is_keyword =
      first == "then" || first == "else" || first == "and" || first == "or" || first == "if";
  return first.empty() || is_keyword ||
         after_blanks(line.substr(first.size())).find_first_of(":=") != 0;
}

std::string hint_for(std::string_view before, std::string_view rest) {
  const std::string_view word = leading_word(rest);
  if (rest.starts_with('%')) return "`%` is only a unit; for a remainder write `mod(i, 10)`";
  if (before.ends_with('%') && !word.empty()) return hint_for({}, "%");
  if (rest.starts_with("&&")) return "write `and`";
  if (rest.starts_with("||")) return "write `or`";
  if (rest.starts_with('!')) return "write `not`";
  if (rest.starts_with('^')) return "for a power write `pow(x, 2)`";
  if (rest.starts_with(';')) return "items are separated by commas or line ends";
  if (rest.starts_with('#') || rest.starts_with("/*") ||
      (rest.starts_with('*') && before.ends_with('/'))) {
    return "a comment starts with `//`, and a colour looks like `#e8412c`";
  }
  if (rest.starts_with('\'') || rest.starts_with("“"))
    return "a string stands in straight double quotes";
  if (before.empty()) return {};
  if (rest.size() > 1 && rest[0] == ',' && is_digit(rest[1]))
    return "a decimal is written with a point: `1.5`";
  if (is_digit(before.back()) && std::ranges::count(units, word, &Unit::name) > 0)
    return fmt::format("a unit touches its number, as in `2{}`", word);
  return {};
}

}  // namespace

Location Reader::locate(const char* begin, const char* end) const {
  return {&source_, static_cast<std::uint32_t>(begin - source_.text.data()),
          static_cast<std::uint32_t>(end - source_.text.data())};
}

void Reader::reduce(Tag tag, std::size_t first, const char* begin, const char* end) {
  Syntax node{tag, locate(begin, end)};
  const auto children = stack.begin() + static_cast<std::ptrdiff_t>(first);
  node.children.assign(std::make_move_iterator(children), std::make_move_iterator(stack.end()));
  stack.resize(first);
  for (const Syntax& child : node.children) {
    node.location.begin = std::min(node.location.begin, child.location.begin);
    node.height = std::max(node.height, child.height + 1);
  }
  // A chain such as `a + b + ...` deepens the tree without any recursion here.
  const bool is_chain = tag == Tag::binary || tag == Tag::call || tag == Tag::member ||
                        tag == Tag::index || tag == Tag::nested_rule;
  if (is_chain && node.height > nesting_limit) throw too_deep(begin);
  stack.push_back(std::move(node));
}

void Reader::keep_comment(const char* begin, const char* end) {
  const Location comment = locate(begin, end);
  if (comments_.empty() || comments_.back().begin < comment.begin) comments_.push_back(comment);
}

Error Reader::expected(std::string_view what, const char* at) const {
  const std::string_view text = source_.text;
  std::string_view before = text.substr(0, locate(at, at).begin);
  const std::string_view rest = after_blanks(text.substr(before.size()), blanks);
  before = before.substr(0, before.find_last_not_of(blanks) + 1);
  for (auto comment = comments_.rbegin();
       comment != comments_.rend() && comment->end >= before.size(); ++comment) {
    before = before.substr(0, comment->begin);
    before = before.substr(0, before.find_last_not_of(blanks) + 1);
  }
  const char* last_end = before.data() + before.size();

  // What is missing at the end of a line is marked there, not at whatever comes next.
  if (rest.empty()) {
    return {locate(last_end, last_end), fmt::format("expected {}, but the file ends", what)};
  }
  if (std::find(last_end, rest.data(), '\n') != rest.data() && !what.starts_with("an item") &&
      (starts_item(rest) || rest.starts_with('}'))) {
    return {locate(last_end, last_end), fmt::format("expected {} here", what)};
  }
  const std::string_view found =
      rest.substr(0, std::clamp<std::size_t>(leading_word(rest).size(), 1, 60));
  return {locate(found.data(), found.data() + found.size()),
          fmt::format("expected {}, but found `{}`", what, found), hint_for(before, rest)};
}

Error Reader::too_deep(const char* at) const {
  return {locate(at, at), fmt::format("this is nested more than {} deep", nesting_limit),
          "name its pieces with `let`"};
}

void Reader::report(const Error& error) {
  // Each unclosed bracket around a mistake would report the same place again.
  if (diagnostics_.empty() || diagnostics_.back().location != error.diagnostic.location) {
    diagnostics_.push_back(error.diagnostic);
  }
}

const char* Reader::end_of_item(const char* begin, const Location& mistake) const {
  const std::string_view text = source_.text;
  const std::size_t start = locate(begin, begin).begin;
  int braces = 0;
  int brackets = 0;
  std::size_t at = start;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    if (text.substr(at).starts_with("//")) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (c == '"') {
      at = std::min(text.find_first_of("\"\n", at + 1), text.size());
      if (at == text.size() || text[at] == '\n') --at;
    } else if (c == '(' || c == '[') {
      ++brackets;
    } else if (c == ')' || c == ']') {
      --brackets;
    } else if (c == '{') {
      ++braces;
    } else if (c == '}') {
      if (braces == 0 && at >= mistake.begin && at > start) break;
      braces = std::max(0, braces - 1);
    } else if (braces == 0 && at >= mistake.begin && (c == '\n' || (c == ',' && brackets <= 0))) {
      const std::string_view next = after_blanks(text.substr(at + 1));
      if (starts_item(next) || (brackets <= 0 && !continues(next))) break;
    }
  }
  return text.data() + at;
}

}  // namespace wayside::grammar
