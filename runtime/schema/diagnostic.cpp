#include "runtime/schema/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace wayside {
namespace {

constexpr std::size_t excerpt_reach = 100;  // bytes shown on each side of a marker

/// Control characters from a file must not reach the terminal.
std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  return shown;
}

std::string excerpt(const Location& location, std::size_t line_number) {
  const std::string_view text = location.source->text;
  std::string_view before = text.substr(0, location.begin);
  before.remove_prefix(before.rfind('\n') + 1);
  std::string_view after = text.substr(location.begin);
  after = after.substr(0, after.find_first_of("\r\n"));
  while (before.size() > excerpt_reach || (!before.empty() && !starts_character(before[0]))) {
    before.remove_prefix(1);
  }
  std::size_t shown = std::min(after.size(), excerpt_reach);
  while (shown < after.size() && !starts_character(after[shown])) ++shown;
  after = after.substr(0, shown);

  const auto width = [](std::string_view part) {
    return static_cast<std::size_t>(std::ranges::count_if(part, starts_character));
  };
  const std::size_t marked = width(after.substr(0, location.end - location.begin));
  return fmt::format("{:>5} | {}{}\n      | {}{}\n", line_number, printable(before),
                     printable(after), std::string(width(before), ' '),
                     std::string(std::max<std::size_t>(marked, 1), '^'));
}

std::string entry(const Location& location, std::string_view label, std::string_view message) {
  if (location.source == nullptr) {
    return fmt::format("wayside: {}: {}\n", label, printable(message));
  }
  const auto [line, column] = line_column(location);
  return fmt::format("{}:{}:{}: {}: {}\n{}", printable(location.source->name), line, column, label,
                     printable(message), excerpt(location, line));
}

/// Edits that turn one word into the other, where case is free and a swap is one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [](unsigned char a, unsigned char b) { return (a | 0x20U) == (b | 0x20U); };
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t change = same(from[i - 1], to[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && same(from[i - 1], to[j - 2]) && same(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) > 0;
}

std::string render(const Diagnostic& diagnostic) {
  const bool is_error = diagnostic.severity == Severity::error;
  std::string text = entry(diagnostic.location, is_error ? "error" : "warning", diagnostic.message);
  if (!diagnostic.hint.empty()) text += fmt::format("      = {}\n", printable(diagnostic.hint));
  for (const Note& note : diagnostic.notes) text += entry(note.location, "note", note.message);
  return text;
}

void blame(Diagnostic& diagnostic, const Location& cause) {
  const Source* source = diagnostic.location.source;
  if (source != nullptr) {
    if (!source->shipped || cause.source == nullptr || cause.source->shipped) return;
    diagnostic.notes.insert(diagnostic.notes.begin(), {diagnostic.location, "it shows here"});
  }
  diagnostic.location = cause;
}

void rethrow_first(const std::vector<std::exception_ptr>& failures) {
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

std::string suggest(std::string_view written, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 64;
  if (written.size() > longest_word) return {};
  std::size_t least = written.size() / 3 + 1;
  std::string_view best;
  for (const std::string& candidate : candidates) {
    if (candidate == written || candidate.size() > longest_word) continue;
    if (const std::size_t distance = edit_distance(written, candidate); distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best.empty() ? std::string() : fmt::format("did you mean `{}`?", best);
}

}  // namespace wayside
