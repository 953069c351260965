#pragma once

#include <filesystem>
#include <string>

// File URIs (RFC 8089), by which an editor names its documents.

namespace wayside::lsp {

/// The same for each way to spell one URI. A document that is no file of this machine, such as
/// `untitled:1`, gets a name in the working folder that no file has.
std::filesystem::path path_of(std::string_view uri);

std::string uri_of(const std::filesystem::path& file);

}  // namespace wayside::lsp
