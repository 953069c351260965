#include "cli/preview/http.hpp"

#include <fmt/format.h>
#include <unistd.h>

// Boost 1.74 uses `std::exchange` without including this.
#include <utility>
//
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <thread>

#include "runtime/schema/diagnostic.hpp"

namespace wayside::preview {
namespace {

namespace http = boost::beast::http;
using boost::asio::ip::tcp;
using Answer = std::function<Response(const Request&)>;

struct Address {
  std::uint16_t port;
  std::string root;  ///< `/TOKEN/`
};

std::string random_token() {
  std::array<unsigned char, 16> bytes = {};
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw Error("the system gives no random bytes for the preview's address");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// It takes as long wherever the two differ, so that its time tells nothing of the secret.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i)
    difference |= static_cast<unsigned>(text[i] ^ secret[i]);
  return difference == 0;
}

Response guarded(const http::request<http::string_body>& request, const Address& address,
                 const Answer& answer) {
  std::string target(request.target());
  if (!starts_with_secret(target, address.root))
    return text_response(403, "open the whole address that `wayside preview` printed");
  target.erase(0, address.root.size() - 1);
  // A page elsewhere can point its own name at this address, but cannot change what it calls it.
  const std::string host(request[http::field::host]);
  if (host != fmt::format("127.0.0.1:{}", address.port) &&
      host != fmt::format("localhost:{}", address.port))
    return text_response(403, "this is not that host");
  const bool is_post = request.method() == http::verb::post;
  if (!is_post && request.method() != http::verb::get)
    return text_response(405, "only GET and POST are known here");
  if ((is_post || request.count(http::field::origin) > 0) &&
      request[http::field::origin] != "http://" + host)
    return text_response(403, "only the preview's own page may ask this");
  const std::size_t mark = std::min(target.find('?'), target.size());
  try {
    return answer({is_post, target.substr(0, mark),
                   target.substr(std::min(mark + 1, target.size())), request.body()});
  } catch (const std::exception& error) {
    return text_response(409, error.what());
  }
}

void converse(tcp::socket socket, const Address& address, const Answer& answer) {
  constexpr std::size_t body_limit = std::size_t{16} << 20U;
  boost::beast::flat_buffer buffer;
  boost::system::error_code error;
  socket.set_option(tcp::no_delay(true), error);
  for (bool goes_on = true; goes_on && !error;) {
    http::request_parser<http::string_body> parser;
    parser.body_limit(body_limit);
    http::read(socket, buffer, parser, error);
    const bool is_too_long = error == http::error::body_limit;
    if (error && !is_too_long) return;
    const Response given = is_too_long ? text_response(413, "a request has at most 16 MiB")
                                       : guarded(parser.get(), address, answer);
    http::response<http::span_body<const char>> response;
    response.result(given.status);
    response.set(http::field::content_type, given.media_type);
    response.set(http::field::cache_control,
                 given.never_changes ? "max-age=86400, immutable" : "no-store");
    response.set("Content-Security-Policy",
                 "default-src 'self' blob: data:; script-src 'self'; frame-ancestors 'none'");
    response.set("Cross-Origin-Resource-Policy", "same-origin");
    response.set("Referrer-Policy", "same-origin");
    response.set("X-Content-Type-Options", "nosniff");
    response.body() = {given.body->data(), given.body->size()};
    response.keep_alive(goes_on = parser.get().keep_alive() && !is_too_long);
    response.prepare_payload();
    http::write(socket, response, error);
  }
  // Closing with bytes unread would reset the connection, and lose the answer.
  socket.shutdown(tcp::socket::shutdown_send, error);
  for (std::array<char, 4096> rest = {}; !error;)
    socket.read_some(boost::asio::buffer(rest), error);
}

}  // namespace

Response text_response(unsigned status, std::string text) {
  return {status, "text/plain; charset=utf-8",
          std::make_shared<const std::string>(std::move(text))};
}

void serve(std::uint16_t port, const std::function<void(const std::string&)>& on_listening,
           const Answer& answer) {
  boost::asio::io_context context;
  tcp::acceptor acceptor(context);
  try {
    acceptor = tcp::acceptor(context, {boost::asio::ip::address_v4::loopback(), port});
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("cannot listen on port {}: {}", port, error.code().message()));
  }
  const Address address{acceptor.local_endpoint().port(), '/' + random_token() + '/'};
  on_listening(fmt::format("http://127.0.0.1:{}{}", address.port, address.root));
  for (;;) {
    boost::system::error_code error;
    tcp::socket socket = acceptor.accept(error);
    if (error) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));  // for a connection to close
    } else {
      std::thread(converse, std::move(socket), address, std::cref(answer)).detach();
    }
  }
}

}  // namespace wayside::preview
