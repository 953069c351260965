#pragma once

#include <functional>
#include <memory>
#include <string>

namespace wayside::preview {

struct Request {
  bool is_post;
  std::string path;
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

/// Listens on the loopback address alone, calls `on_listening(port)`, and then answers for ever, on
/// a thread for each connection. Only its own page gets through to `answer`: a request under
/// another host's name, or from another origin, is refused. Port 0 is any that is free.
[[noreturn]] void serve(std::uint16_t port, const std::function<void(std::uint16_t)>& on_listening,
                        const std::function<Response(const Request&)>& answer);

}  // namespace wayside::preview
