#include "compiler/commands/lsp/protocol.hpp"

#include <fmt/format.h>

#include <charconv>
#include <istream>

#include "runtime/formats/files.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside::lsp {
namespace {

std::size_t code_units(char byte) {
  return !starts_character(byte) ? 0 : static_cast<unsigned char>(byte) >= 0xf0 ? 2 : 1;
}

Json position_of(const Source& source, std::uint32_t offset, LineCounter& lines) {
  const std::string_view before = std::string_view(source.text).substr(0, offset);
  std::size_t column = 0;
  for (const char byte : before.substr(before.rfind('\n') + 1)) column += code_units(byte);
  return {{"line", lines.at(source, offset).line - 1}, {"character", column}};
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
      throw Problem("a message needs a Content-Length of at most 64 MiB");
    std::string text(length, '\0');
    if (in.read(text.data(), static_cast<std::streamsize>(text.size()))) return text;
  }
  if (!in.eof()) throw Problem("a message has a header of more than 255 bytes");
  return std::nullopt;
}

void write_frame(const Json& message, std::ostream& out) {
  const std::string text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  out << fmt::format("Content-Length: {}\r\n\r\n{}", text.size(), text) << std::flush;
}

Json range_of(const Location& location, LineCounter& lines) {
  return {{"start", position_of(*location.source, location.begin, lines)},
          {"end", position_of(*location.source, location.end, lines)}};
}

std::uint32_t offset_of(const Json& position, std::string_view text) {
  std::size_t at = 0;
  for (auto line = position.at("line").get<std::size_t>(); line > 0 && at < text.size(); --line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  const auto wanted = position.at("character").get<std::size_t>();
  for (std::size_t column = 0;
       at < text.size() && text[at] != '\n' && (column < wanted || !starts_character(text[at]));
       ++at)
    column += code_units(text[at]);
  return static_cast<std::uint32_t>(at);
}

std::filesystem::path path_of(std::string_view uri) {
  constexpr std::string_view scheme = "file://";
  if (!uri.starts_with(scheme)) return std::filesystem::absolute(fmt::format("<{}>", uri));
  std::string path;
  for (std::size_t i = uri.find('/', scheme.size()); i < uri.size(); ++i) {
    unsigned char byte = 0;
    const bool is_escape =
        uri[i] == '%' && i + 2 < uri.size() &&
        std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    i += is_escape ? 2 : 0;
  }
  return path;
}

std::string uri_of(const std::filesystem::path& file) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(file).lexically_normal().string()) {
    const bool is_plain =
        (c >= '-' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_';
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace wayside::lsp
