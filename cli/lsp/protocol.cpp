#include "cli/lsp/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <istream>

#include "runtime/formats/files/files.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside::lsp {
namespace {

std::size_t code_units(char byte) {
  return !starts_character(byte) ? 0 : static_cast<unsigned char>(byte) >= 0xf0 ? 2 : 1;
}

/// Where the line after the one at `offset` starts; `npos` if there is none.
std::size_t next_line(std::string_view text, std::size_t offset) {
  const std::size_t end = text.find_first_of("\r\n", offset);
  if (end == std::string_view::npos) return end;
  return end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
}

}  // namespace

std::optional<std::string> read_frame(std::istream& in) {
  constexpr std::size_t message_limit = std::size_t{64} << 20U;
  constexpr std::string_view field = "content-length:";
  std::size_t length = 0;
  for (std::array<char, 256> line = {}; in.getline(line.data(), line.size());) {
    const std::string header = lower_case(line.data());
    if (header.starts_with(field)) {
      const char* digits =
          header.data() + std::min(header.find_first_not_of(' ', field.size()), header.size());
      std::from_chars(digits, header.data() + header.size(), length);
    }
    if (!header.empty() && header != "\r") continue;
    if (length == 0 || length > message_limit)
      throw Error("a message needs a Content-Length of at most 64 MiB");
    std::string text(length, '\0');
    if (in.read(text.data(), static_cast<std::streamsize>(text.size()))) return text;
  }
  if (!in.eof()) throw Error("a message has a header of more than 255 bytes");
  return std::nullopt;
}

void write_frame(const Json& message, std::ostream& out) {
  const std::string text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  out << fmt::format("Content-Length: {}\r\n\r\n{}", text.size(), text) << std::flush;
}

Json Lines::range_of(const Location& location) {
  return {{"start", position_of(*location.source, location.begin)},
          {"end", position_of(*location.source, location.end)}};
}

Json Lines::position_of(const Source& source, std::uint32_t offset) {
  const std::string_view text = source.text;
  std::vector<std::size_t>& starts = starts_[&source];
  if (starts.empty()) {
    for (std::size_t at = 0; at != std::string_view::npos; at = next_line(text, at))
      starts.push_back(at);
  }
  const auto line = std::ranges::upper_bound(starts, offset) - 1;
  std::size_t column = 0;
  for (const char byte : text.substr(*line, offset - *line)) column += code_units(byte);
  return {{"line", line - starts.begin()}, {"character", column}};
}

std::uint32_t offset_of(const Json& position, std::string_view text) {
  std::size_t at = 0;
  for (auto line = position.at("line").get<std::size_t>(); line > 0 && at < text.size(); --line)
    at = std::min(next_line(text, at), text.size());
  const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
  const auto wanted = position.at("character").get<std::size_t>();
  for (std::size_t column = 0; at < end && (column < wanted || !starts_character(text[at])); ++at)
    column += code_units(text[at]);
  return static_cast<std::uint32_t>(at);
}

std::string changed(std::string text, const Json& changes) {
  for (const Json& change : changes) {
    const Json range = change.value("range", Json());
    const std::size_t begin = range.is_null() ? 0 : offset_of(range.at("start"), text);
    const std::size_t end = range.is_null() ? text.size() : offset_of(range.at("end"), text);
    text.replace(begin, std::max(begin, end) - begin, change.at("text").get<std::string>());
  }
  return text;
}

}  // namespace wayside::lsp
