#include "cli/commands/reporting.hpp"
#include "cli/lsp/features.hpp"
#include "cli/lsp/uri.hpp"
#include "runtime/formats/files/json_depth.hpp"

namespace wayside {
namespace lsp {
namespace {
namespace fs = std::filesystem;

enum ErrorCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  server_not_initialized = -32002,
};

struct ResponseError : std::runtime_error {
  ResponseError(ErrorCode code, const char* message) : runtime_error(message), code(code) {}
  ErrorCode code;
};

Json parsed(const std::string& text) {
  try {
    check_json_depth(text, "this");
    return Json::parse(text);
  } catch (const std::exception& error) {
    throw ResponseError(parse_error, error.what());
  }
}

fs::path real_path(const fs::path& file) {
  std::error_code left_to_the_reader;
  return fs::weakly_canonical(file, left_to_the_reader);
}

class Server {
 public:
  Server(CompileOptions options, std::ostream& out) : options_(std::move(options)), out_(out) {}

  /// False once the client says to stop.
  bool handle(const std::string& text) {
    Json id;
    try {
      const Json message = parsed(text);
      if (message.contains("result") || message.contains("error")) return true;  // a response
      const bool is_request = message.contains("id");
      if (is_request && (message["id"].is_number() || message["id"].is_string()))
        id = message["id"];
      if (!message.contains("method") || !message["method"].is_string() ||
          (is_request && id.is_null()))
        throw ResponseError(invalid_request, "this is neither a request nor a notification");
      const std::string method = message["method"];
      const Json params = message.value("params", Json());
      if (is_request) {
        send({{"id", id}, {"result", answer(method, params)}});
      } else if (method == "exit") {
        return false;
      } else if (phase_ == Phase::serving) {
        take_notice(method, params);
      }
    } catch (const ResponseError& error) {
      fail(id, error.code, error);
    } catch (const Json::exception& error) {
      if (!id.is_null()) fail(id, invalid_params, error);
    } catch (const std::exception& error) {
      if (!id.is_null()) fail(id, internal_error, error);
    }
    return true;
  }

  [[nodiscard]] bool is_shut_down() const { return phase_ == Phase::shut_down; }

 private:
  enum class Phase : std::uint8_t { uninitialized, serving, shut_down };

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    write_frame(message, out_);
  }

  void fail(const Json& id, ErrorCode code, const std::exception& error) {
    send({{"id", id}, {"error", {{"code", code}, {"message", error.what()}}}});
  }

  void publish(const std::string& uri, const Json& diagnostics) {
    send({{"method", "textDocument/publishDiagnostics"},
          {"params", {{"uri", uri}, {"diagnostics", diagnostics}}}});
  }

  void take_notice(const std::string& method, const Json& params) {
    if (!method.starts_with("textDocument/did")) return;
    const std::string uri = params.at("textDocument").at("uri");
    const fs::path file = path_of(uri);
    const auto open = buffers_.find(file);
    if (method == "textDocument/didOpen") {
      buffers_[file] = {uri, params["textDocument"].at("text")};
    } else if (method == "textDocument/didChange" && open != buffers_.end()) {
      open->second.text = changed(open->second.text, params.at("contentChanges"));
    } else if (method == "textDocument/didClose" && open != buffers_.end()) {
      publish(open->second.uri, Json::array());
      buffers_.erase(open);
    } else if (method != "textDocument/didSave") {
      return;
    }
    documents_.erase(file);
    compile_readers_of(real_path(file));
  }

  /// Any open file may import the one that changed.
  void compile_readers_of(const fs::path& changed_file) {
    CompileOptions options = options_;
    for (const auto& [file, buffer] : buffers_) options.unsaved[real_path(file)] = buffer.text;
    for (const auto& [file, buffer] : buffers_) {
      std::unique_ptr<Document>& document = documents_[file];
      if (document && document->analysis.is_sound &&
          std::ranges::count(document->sources.inputs(), changed_file, real_path) == 0)
        continue;
      options.file = file;
      options.unsaved[real_path(file)] = buffer.text;  // it may be open through a link as well
      document = std::make_unique<Document>(options, buffers_);
      publish(buffer.uri, diagnostics_of(*document));
    }
  }

  Json answer(const std::string& method, const Json& params) {
    if (is_shut_down()) throw ResponseError(invalid_request, "the server has shut down");
    if (method == "initialize") return initialize();
    if (phase_ == Phase::uninitialized)
      throw ResponseError(server_not_initialized, "`initialize` must come first");
    if (method == "shutdown") {
      phase_ = Phase::shut_down;
      return {};
    }
    const Feature feature = feature_named(method);
    if (feature == nullptr) throw ResponseError(method_not_found, "no such method");
    const auto document =
        documents_.find(path_of(params.at("textDocument").at("uri").get<std::string>()));
    if (document == documents_.end() || !document->second || !document->second->analysis.lowering)
      return {};
    return feature(*document->second, params);
  }

  Json initialize() {
    if (phase_ != Phase::uninitialized)
      throw ResponseError(invalid_request, "`initialize` may come only once");
    phase_ = Phase::serving;
    return {{"serverInfo", {{"name", "wayside"}, {"version", WAYSIDE_VERSION}}},
            {"capabilities",
             {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
              {"completionProvider", {{"triggerCharacters", {"."}}}},
              {"hoverProvider", true},
              {"definitionProvider", true},
              {"documentFormattingProvider", true},
              {"colorProvider", true}}}};
  }

  CompileOptions options_;
  std::ostream& out_;
  Phase phase_ = Phase::uninitialized;
  Buffers buffers_;
  std::map<fs::path, std::unique_ptr<Document>> documents_;
};

}  // namespace
}  // namespace lsp

ExitStatus run_lsp(const CompileOptions& options, std::istream& in, const Streams& streams) {
  lsp::Server server(options, streams.out);
  const ExitStatus status = reporting(streams, [&](const auto&... /*unused*/) {
    while (const std::optional<std::string> message = lsp::read_frame(in)) {
      if (!server.handle(*message)) break;
    }
  });
  return server.is_shut_down() ? status : bad_input;
}

}  // namespace wayside
