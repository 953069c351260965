#include "cli/lsp/uri.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "runtime/formats/files/files.hpp"
#include "runtime/geometry/random.hpp"

namespace wayside::lsp {
namespace {

bool is_this_machine(const std::string& host) {
  std::array<char, 256> own = {};
  return host.empty() || host == "localhost" ||
         (gethostname(own.data(), own.size() - 1) == 0 && host == lower_case(own.data()));
}

std::optional<std::string> local_path_of(std::string_view uri) {
  constexpr std::string_view scheme = "file:";
  if (lower_case(uri.substr(0, scheme.size())) != scheme) return std::nullopt;
  std::string_view rest = uri.substr(0, uri.find_first_of("?#")).substr(scheme.size());
  if (rest.starts_with("//")) {
    const std::size_t host_end = std::min(rest.find('/', 2), rest.size());
    if (!is_this_machine(lower_case(rest.substr(2, host_end - 2)))) return std::nullopt;
    rest.remove_prefix(host_end);
  }
  std::string path = percent_decoded(rest);
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
  return path;
}

}  // namespace

std::filesystem::path path_of(std::string_view uri) {
  if (const auto path = local_path_of(uri)) return std::filesystem::path(*path).lexically_normal();
  return std::filesystem::absolute(
      fmt::format("<unsaved {:016x}>", hash_text(percent_decoded(uri))));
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
