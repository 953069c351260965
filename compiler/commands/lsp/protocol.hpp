#pragma once

#include <filesystem>
#include <iosfwd>
#include <nlohmann/json.hpp>
#include <optional>

#include "runtime/schema/line_counter.hpp"

// The base of the Language Server Protocol, version 3.17: frames, places and file names.

namespace wayside::lsp {

using Json = nlohmann::json;

/// The next message's text; nothing at the end of the input. Throws a `Problem` at a bad header.
std::optional<std::string> read_frame(std::istream& in);
void write_frame(const Json& message, std::ostream& out);

/// Columns count UTF-16 code units.
Json range_of(const Location& location, LineCounter& lines);
/// A position beyond its line or the text is taken to that one's end.
std::uint32_t offset_of(const Json& position, std::string_view text);

/// One that is not a file's gets a name that no file has.
std::filesystem::path path_of(std::string_view uri);
std::string uri_of(const std::filesystem::path& file);

}  // namespace wayside::lsp
