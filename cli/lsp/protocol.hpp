#pragma once

#include <iosfwd>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "runtime/schema/source.hpp"

// The base of the Language Server Protocol, version 3.17: frames and places.

namespace wayside::lsp {

using Json = nlohmann::json;

/// The next message's text; nothing at the end of the input. Throws an `Error` at a bad header.
std::optional<std::string> read_frame(std::istream& in);
void write_frame(const Json& message, std::ostream& out);

/// Gives places as the protocol counts them: a line ends in LF, CRLF or CR, and a column is a
/// UTF-16 code unit.
class Lines {
 public:
  Json range_of(const Location& location);

 private:
  Json position_of(const Source& source, std::uint32_t offset);

  std::map<const Source*, std::vector<std::size_t>> starts_;
};

/// A position beyond its line or the text is taken to that one's end.
std::uint32_t offset_of(const Json& position, std::string_view text);

/// A text after the `contentChanges` of one message, each of which applies to what the last left.
std::string changed(std::string text, const Json& changes);

}  // namespace wayside::lsp
