#include "cli/preview/list_edits.hpp"

#include <fmt/format.h>

#include <optional>

namespace wayside::preview {
namespace {

/// The same as `skip_gap`, but it stops at a line end.
std::size_t skip_in_line(std::string_view text, std::size_t at) {
  for (;;) {
    at = std::min(text.find_first_not_of(" \t", at), text.size());
    const std::string_view next = text.substr(at, 2);
    if (next == "//") return std::min(text.find_first_of("\r\n", at), text.size());
    if (next == "/*") {
      at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    } else if (next == "\u00a0") {
      at += next.size();
    } else {
      return at;
    }
  }
}

bool ends_line(std::string_view text, std::size_t at) {
  return at < text.size() && (text[at] == '\r' || text[at] == '\n');
}

std::size_t line_start(std::string_view text, std::size_t at) {
  return text.substr(0, at).find_last_of("\r\n") + 1;
}

std::string_view margin_of(std::string_view text, std::size_t at) {
  const std::string_view line = text.substr(0, at).substr(line_start(text, at));
  return line.substr(0, line.find_first_not_of(" \t"));
}

bool starts_line(std::string_view text, std::size_t at) {
  return line_start(text, at) + margin_of(text, at).size() == at;
}

std::optional<std::size_t> comma_after(std::string_view text, const Extent& item) {
  const std::size_t next = skip_gap(text, item.end);
  return text[next] == ',' ? std::optional(next) : std::nullopt;
}

/// With the spaces that parted it from its neighbour, or with its line if that is left empty.
void erase_tidily(std::string& text, Extent run, bool takes_spaces_after) {
  const std::size_t next = text.find_first_not_of(" \t", run.end);
  if (starts_line(text, run.begin) && ends_line(text, next)) {
    run = {line_start(text, run.begin), next + line_end_near(text, next).size()};
  } else if (starts_line(text, run.begin) || (takes_spaces_after && !ends_line(text, next))) {
    run.end = next;
  } else {
    run.begin = text.find_last_not_of(" \t", run.begin - 1) + 1;
  }
  text.erase(run.begin, run.size());
}

}  // namespace

std::size_t skip_gap(std::string_view text, std::size_t at) {
  at = skip_in_line(text, at);
  while (ends_line(text, at)) at = skip_in_line(text, at + 1);
  return at;
}

std::string_view line_end_near(std::string_view text, std::size_t at) {
  std::size_t end = text.find_first_of("\r\n", at);
  if (end == std::string_view::npos) end = text.find_last_of("\r\n");
  if (end == std::string_view::npos) return "\n";
  if (text.substr(end, 2) == "\r\n" || (end > 0 && text.substr(end - 1, 2) == "\r\n"))
    return "\r\n";
  return text[end] == '\r' ? "\r" : "\n";
}

void insert_items(std::string& text, const WrittenList& list, std::size_t index,
                  const std::vector<std::string>& added) {
  if (added.empty()) return;
  const std::string comma = list.lines_need_commas ? "," : "";
  const auto in_line = [&] { return fmt::format("{}", fmt::join(added, ", ")); };
  const auto on_lines = [&](std::size_t like, std::string_view indent) {
    const std::string start =
        fmt::format("{}{}{}", line_end_near(text, like), margin_of(text, like), indent);
    return fmt::format("{}{}", start, fmt::join(added, comma + start));
  };
  if (list.items.empty()) {
    text.insert(skip_in_line(text, list.opening), on_lines(list.opening, "  "));
    return;
  }
  if (index == 0) {
    text.insert(list.items.front().begin, in_line() + ", ");
    return;
  }
  // A comment at the end of a line stays with the item that it follows.
  const Extent& previous = list.items[index - 1];
  const std::size_t next = skip_in_line(text, previous.end);
  const bool has_comma = text[next] == ',';
  const std::size_t rest = has_comma ? skip_in_line(text, next + 1) : next;
  if (ends_line(text, rest) || (index == list.items.size() && starts_line(text, previous.begin))) {
    text.insert(rest, on_lines(previous.begin, "") + (has_comma ? "," : ""));
    if (!has_comma) text.insert(previous.end, comma);
  } else {
    text.insert(next, ", " + in_line());
  }
}

void remove_item(std::string& text, const WrittenList& list, std::size_t index) {
  Extent item = list.items[index];
  if (const auto comma = comma_after(text, item)) {
    if (text.find_first_not_of(" \t", item.end) == *comma) {
      item.end = *comma + 1;
    } else {
      text.erase(*comma, 1);
    }
    erase_tidily(text, item, true);
    return;
  }
  const auto comma = index > 0 ? comma_after(text, list.items[index - 1]) : std::nullopt;
  erase_tidily(text, item, false);
  if (comma) text.erase(*comma, 1);
}

}  // namespace wayside::preview
