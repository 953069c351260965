#include <fmt/format.h>

#include "compiler/commands/lsp/protocol.hpp"
#include "compiler/commands/lsp/symbols.hpp"
#include "compiler/commands/reporting.hpp"
#include "compiler/commands/text_files.hpp"
#include "compiler/lower/literals.hpp"
#include "compiler/syntax/format.hpp"
#include "runtime/formats/json_depth.hpp"
#include "runtime/formats/output.hpp"

namespace wayside {
namespace lsp {
namespace {
namespace fs = std::filesystem;

/// An open file, compiled as the editor has it.
struct Document {
  explicit Document(const CompileOptions& options) : analysis(options, sources, diagnostics) {}

  [[nodiscard]] const Source& source() const { return analysis.entry->source(); }

  mutable LineCounter lines;
  Sources sources;
  Diagnostics diagnostics;
  Analysis analysis;
};

fs::path shipped_folder() { return users_cache() / "shipped"; }

/// An editor can open only files, so a shipped one is written out when it is first wanted.
Json location_of(const Location& location, LineCounter& lines) {
  fs::path file = location.source->name;
  if (location.source->shipped) {
    file = shipped_folder() / file.lexically_relative(*file.begin());
    write_whole_file(file, location.source->text, {});
  }
  return {{"uri", uri_of(file)}, {"range", range_of(location, lines)}};
}

Json diagnostic_of(const Diagnostic& diagnostic, const Document& document) {
  const Source& own = document.source();
  Location at = diagnostic.location;
  std::string message =
      diagnostic.message + (diagnostic.hint.empty() ? "" : "\n" + diagnostic.hint);
  if (at.source != &own) {
    if (at.source != nullptr)
      message = fmt::format("{}:{}: {}", at.source->name, line_column(at).line, message);
    const auto cause = std::ranges::find(diagnostic.notes, &own,
                                         [](const Note& note) { return note.location.source; });
    at = cause != diagnostic.notes.end() ? cause->location : Location{&own};
  }
  Json related = Json::array();
  for (const auto& [location, text] : diagnostic.notes) {
    if (location.source != nullptr && !location.source->shipped)
      related.push_back({{"location", location_of(location, document.lines)}, {"message", text}});
  }
  return {{"range", range_of(at, document.lines)},
          {"severity", diagnostic.severity == Severity::error ? 1 : 2},
          {"source", "wayside"},
          {"message", message},
          {"relatedInformation", related}};
}

Json markdown(const std::string& text) { return {{"kind", "markdown"}, {"value", text}}; }

void add_colours(const Syntax& node, LineCounter& lines, Json& colours) {
  for (const Syntax& child : node.children) add_colours(child, lines, colours);
  if (node.tag != Tag::colour) return;
  try {
    const auto bits = static_cast<std::uint64_t>(read_colour(node));
    const auto share = [&](unsigned shift) {
      return static_cast<double>(bits >> shift & 255U) / 255;
    };
    colours.push_back(
        {{"range", range_of(node.location, lines)},
         {"color", {{"red", share(16)}, {"green", share(8)}, {"blue", share(0)}, {"alpha", 1}}}});
  } catch (const Fault&) {
    // It is half typed, and has its diagnostic.
  }
}

class Server {
 public:
  Server(CompileOptions options, std::ostream& out) : options_(std::move(options)), out_(out) {}

  /// False once the client says to stop.
  bool handle(const std::string& text) {
    try {
      check_json_depth(text, "this");
    } catch (const Problem& problem) {
      return fail(nullptr, parse_error, problem.what());
    }
    const Json message = Json::parse(text, nullptr, false);
    if (!message.is_object()) return fail(nullptr, parse_error, "this is not a JSON object");
    const Json id = message.value("id", Json());
    const Json method = message.value("method", Json());
    if (method == "exit") return false;
    if (!method.is_string()) return true;
    try {
      const Json params = message.value("params", Json::object());
      if (id.is_null()) {
        take_notice(method, params);
      } else if (const std::optional<Json> result = answer(method, params)) {
        write_frame({{"jsonrpc", "2.0"}, {"id", id}, {"result", *result}}, out_);
      } else {
        fail(id, unknown_method, "no such method");
      }
    } catch (const std::exception& error) {
      if (!id.is_null()) fail(id, invalid_params, error.what());
    }
    return true;
  }

  bool is_shut_down = false;

 private:
  enum ErrorCode { parse_error = -32700, unknown_method = -32601, invalid_params = -32602 };

  bool fail(const Json& id, ErrorCode code, const char* message) {
    write_frame({{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}},
                out_);
    return true;
  }

  void publish(const std::string& uri, const Json& diagnostics) {
    write_frame({{"jsonrpc", "2.0"},
                 {"method", "textDocument/publishDiagnostics"},
                 {"params", {{"uri", uri}, {"diagnostics", diagnostics}}}},
                out_);
  }

  void take_notice(const std::string& method, const Json& params) {
    if (!method.starts_with("textDocument/did")) return;
    const std::string changed = params.at("textDocument").at("uri");
    const fs::path file = fs::weakly_canonical(path_of(changed));
    if (method.ends_with("Close")) {
      options_.unsaved.erase(file);
      documents_.erase(changed);
      publish(changed, Json::array());
    } else if (method.ends_with("Open") || method.ends_with("Change")) {
      options_.unsaved[file] =
          (method.ends_with("Open") ? params["textDocument"] : params.at("contentChanges").at(0))
              .at("text");
      documents_[changed].reset();
    }
    // Any open file may import the one that changed.
    for (auto& [uri, document] : documents_) {
      const auto is_changed = [&](const fs::path& input) {
        return fs::weakly_canonical(input) == file;
      };
      if (document && document->analysis.is_sound &&
          std::ranges::none_of(document->sources.inputs(), is_changed))
        continue;
      options_.file = path_of(uri);
      document = std::make_unique<Document>(options_);
      Json diagnostics = Json::array();
      if (document->analysis.entry != nullptr &&
          !options_.file.string().starts_with(shipped_folder().string())) {
        for (const Diagnostic& diagnostic : document->diagnostics)
          diagnostics.push_back(diagnostic_of(diagnostic, *document));
      }
      publish(uri, diagnostics);
    }
  }

  std::optional<Json> answer(const std::string& method, const Json& params) {
    if (method == "initialize") {
      return Json{{"serverInfo", {{"name", "wayside"}, {"version", WAYSIDE_VERSION}}},
                  {"capabilities",
                   {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
                    {"completionProvider", {{"triggerCharacters", {"."}}}},
                    {"hoverProvider", true},
                    {"definitionProvider", true},
                    {"documentFormattingProvider", true},
                    {"colorProvider", true}}}};
    }
    if (method == "shutdown") {
      is_shut_down = true;
      return Json();
    }
    using Answer = Json (*)(const Document&, const Json&);
    static const std::map<std::string, Answer> answers = {
        {"textDocument/completion", complete},   {"textDocument/hover", hover},
        {"textDocument/definition", definition}, {"textDocument/formatting", format},
        {"textDocument/documentColor", colours}, {"textDocument/colorPresentation", colour_text}};
    if (!answers.contains(method)) return std::nullopt;
    const auto document = documents_.find(params.at("textDocument").at("uri"));
    if (document == documents_.end() || !document->second || !document->second->analysis.lowering)
      return Json();
    return answers.at(method)(*document->second, params);
  }

  static Location word_of(const Document& document, const Json& params) {
    return word_at(document.source(), offset_of(params.at("position"), document.source().text));
  }

  static std::optional<Symbol> meaning_of(const Document& document, const Json& params) {
    const Location word = word_of(document, params);
    for (Symbol& symbol : symbols_at(document.analysis, word)) {
      if (symbol.name == word.text()) return std::move(symbol);
    }
    return std::nullopt;
  }

  static Json complete(const Document& document, const Json& params) {
    constexpr std::array kinds = {10, 6, 7, 3, 14};  // the protocol's numbers for each sort
    Json items = Json::array();
    std::set<std::pair<std::string, Symbol::Sort>> listed;
    for (const Symbol& symbol : symbols_at(document.analysis, word_of(document, params))) {
      if (!listed.emplace(symbol.name, symbol.sort).second) continue;
      items.push_back({{"label", symbol.name},
                       {"kind", kinds.at(symbol.sort)},
                       {"detail", symbol.summary},
                       {"documentation", markdown(symbol.doc)},
                       {"sortText", fmt::format("{:05}", items.size())}});
    }
    return items;
  }

  static Json hover(const Document& document, const Json& params) {
    const std::optional<Symbol> symbol = meaning_of(document, params);
    if (!symbol || symbol->summary.empty()) return {};
    return {
        {"contents", markdown(fmt::format("```way\n{}\n```\n{}", symbol->summary, symbol->doc))},
        {"range", range_of(word_of(document, params), document.lines)}};
  }

  static Json definition(const Document& document, const Json& params) {
    const std::optional<Symbol> symbol = meaning_of(document, params);
    return symbol && symbol->definition.source != nullptr
               ? location_of(symbol->definition, document.lines)
               : Json();
  }

  static Json format(const Document& document, const Json& /*params*/) {
    const Source& source = document.source();
    Diagnostics mistakes;
    const Tree tree = parse_file(source, mistakes);
    if (!mistakes.empty()) return {};
    return Json::array(
        {{{"range",
           range_of({&source, 0, static_cast<std::uint32_t>(source.text.size())}, document.lines)},
          {"newText", formatted(tree)}}});
  }

  static Json colours(const Document& document, const Json& /*params*/) {
    Json found = Json::array();
    add_colours(document.analysis.entry->tree.root, document.lines, found);
    return found;
  }

  static Json colour_text(const Document& /*document*/, const Json& params) {
    const auto byte = [&](const char* name) {
      return std::lround(std::clamp(params.at("color").at(name).get<double>(), 0.0, 1.0) * 255);
    };
    return Json::array({{{"label", fmt::format("#{:02x}{:02x}{:02x}", byte("red"), byte("green"),
                                               byte("blue"))}}});
  }

  CompileOptions options_;
  std::ostream& out_;
  std::map<std::string, std::unique_ptr<Document>> documents_;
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
  return server.is_shut_down ? status : bad_input;
}

}  // namespace wayside
