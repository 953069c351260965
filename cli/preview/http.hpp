#pragma once

#include <functional>
#include <memory>
#include <string>

namespace wayside::preview {

struct Request {
  bool is_post;
  std::string path;   ///< After the token, from its `/` on.
  std::string query;  ///< After the `?`.
  std::string body;
};

struct Response {
  unsigned status;
  std::string media_type;
  std::shared_ptr<const std::string> body;
  bool never_changes = false;
};

Response text_response(unsigned status, std::string text);

/// Listens on the loopback address alone, calls `on_listening(address)`, and then answers for ever,
/// on a thread for each connection. Port 0 is any that is free.
///
/// The address's path is a random token, with which every request's path must start. A cookie would
/// not do: browsers send those to every port of a host. A request under another host's name, or
/// from another origin, is refused too.
[[noreturn]] void serve(std::uint16_t port,
                        const std::function<void(const std::string&)>& on_listening,
                        const std::function<Response(const Request&)>& answer);

}  // namespace wayside::preview
