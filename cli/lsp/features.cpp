#include "cli/lsp/features.hpp"

#include <fmt/format.h>

#include "cli/commands/text_files.hpp"
#include "cli/lsp/symbols.hpp"
#include "cli/lsp/uri.hpp"
#include "compiler/lower/literals.hpp"
#include "compiler/syntax/format.hpp"
#include "runtime/formats/output/output.hpp"

namespace wayside::lsp {
namespace {
namespace fs = std::filesystem;

fs::path shipped_folder() { return users_cache() / "shipped"; }

/// An editor can open only files, so a shipped one is written out when it is first wanted.
Json location_of(const Location& location, const Document& document) {
  fs::path file = location.source->name;
  if (location.source->shipped) {
    file = shipped_folder() / file.lexically_relative(*file.begin());
    write_whole_file(file, location.source->text, {});
  }
  const auto open = document.buffers.find(fs::absolute(file).lexically_normal());
  return {{"uri", open != document.buffers.end() ? open->second.uri : uri_of(file)},
          {"range", document.lines.range_of(location)}};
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
      related.push_back({{"location", location_of(location, document)}, {"message", text}});
  }
  return {{"range", document.lines.range_of(at)},
          {"severity", diagnostic.severity == Severity::error ? 1 : 2},
          {"source", "wayside"},
          {"message", message},
          {"relatedInformation", related}};
}

Json markdown(const std::string& text) { return {{"kind", "markdown"}, {"value", text}}; }

void add_colours(const Syntax& node, Lines& lines, Json& colours) {
  for (const Syntax& child : node.children) add_colours(child, lines, colours);
  if (node.tag != Tag::colour) return;
  try {
    const auto bits = static_cast<std::uint64_t>(read_colour(node));
    const auto share = [&](unsigned shift) {
      return static_cast<double>(bits >> shift & 255U) / 255;
    };
    colours.push_back(
        {{"range", lines.range_of(node.location)},
         {"color", {{"red", share(16)}, {"green", share(8)}, {"blue", share(0)}, {"alpha", 1}}}});
  } catch (const Error&) {
    // It is half typed, and has its diagnostic.
  }
}

Location word_of(const Document& document, const Json& params) {
  return word_at(document.source(), offset_of(params.at("position"), document.source().text));
}

std::optional<Symbol> meaning_of(const Document& document, const Json& params) {
  const Location word = word_of(document, params);
  for (Symbol& symbol : symbols_at(document.analysis, word)) {
    if (symbol.name == word.text()) return std::move(symbol);
  }
  return std::nullopt;
}

Json complete(const Document& document, const Json& params) {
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

Json hover(const Document& document, const Json& params) {
  const std::optional<Symbol> symbol = meaning_of(document, params);
  if (!symbol || symbol->summary.empty()) return {};
  return {{"contents", markdown(fmt::format("```way\n{}\n```\n{}", symbol->summary, symbol->doc))},
          {"range", document.lines.range_of(word_of(document, params))}};
}

Json definition(const Document& document, const Json& params) {
  const std::optional<Symbol> symbol = meaning_of(document, params);
  return symbol && symbol->definition.source != nullptr ? location_of(symbol->definition, document)
                                                        : Json();
}

Json format(const Document& document, const Json& /*params*/) {
  const Source& source = document.source();
  Diagnostics mistakes;
  const Tree tree = parse_file(source, mistakes);
  if (!mistakes.empty()) return {};
  return Json::array({{{"range", document.lines.range_of(
                                     {&source, 0, static_cast<std::uint32_t>(source.text.size())})},
                       {"newText", formatted(tree)}}});
}

Json colours(const Document& document, const Json& /*params*/) {
  Json found = Json::array();
  add_colours(document.analysis.entry->tree.root, document.lines, found);
  return found;
}

Json colour_text(const Document& /*document*/, const Json& params) {
  const auto byte = [&](const char* name) {
    return std::lround(std::clamp(params.at("color").at(name).get<double>(), 0.0, 1.0) * 255);
  };
  return Json::array(
      {{{"label", fmt::format("#{:02x}{:02x}{:02x}", byte("red"), byte("green"), byte("blue"))}}});
}

}  // namespace

Json diagnostics_of(const Document& document) {
  Json diagnostics = Json::array();
  if (document.analysis.entry == nullptr ||
      document.source().name.starts_with(shipped_folder().string()))
    return diagnostics;
  for (const Diagnostic& diagnostic : document.diagnostics)
    diagnostics.push_back(diagnostic_of(diagnostic, document));
  return diagnostics;
}

Feature feature_named(const std::string& method) {
  static const std::map<std::string, Feature> features = {
      {"textDocument/completion", complete},   {"textDocument/hover", hover},
      {"textDocument/definition", definition}, {"textDocument/formatting", format},
      {"textDocument/documentColor", colours}, {"textDocument/colorPresentation", colour_text}};
  return features.contains(method) ? features.at(method) : nullptr;
}

}  // namespace wayside::lsp
