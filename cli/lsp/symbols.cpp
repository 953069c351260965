#include "cli/lsp/symbols.hpp"

#include <fmt/format.h>

#include "runtime/formats/graph_file.hpp"
#include "runtime/operators/all_operators.hpp"

namespace wayside {
namespace {

bool is_word_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool holds(const Location& outer, const Location& inner) {
  return outer.source == inner.source && outer.begin <= inner.begin && inner.end <= outer.end;
}

Symbol symbol_of(const Named& named, const Program& program) {
  const Syntax& item = *named.item;
  const std::string_view text = item.text();
  Symbol symbol{std::string(named.name), Symbol::value,
                std::string(text.substr(0, text.find_first_of("\r\n"))),
                named.module->tree.doc_of(item), item.name().location};
  if (item.tag == Tag::function) {
    symbol.sort = Symbol::function;
    symbol.summary = fmt::format("fn {}{}", named.name, item.parameters().text());
  } else if (item.tag == Tag::rule) {
    symbol.sort = Symbol::rule;
    symbol.summary = fmt::format("{} {}{}{}", item.kind().text(), named.name,
                                 item.parent().is_given() ? " : " : "",
                                 item.parent().is_given() ? item.parent().text() : "");
  } else if (item.tag == Tag::param) {
    symbol.sort = Symbol::property;
    for (const Property& property : named.self->rule->properties) {
      if (property.name != named.name || property.node == GraphBuilder::invalid) continue;
      symbol.doc +=
          fmt::format("\n\nHere it is {}: `{}`.", describe(program.nodes[property.node].type),
                      show(program, property));
    }
  }
  return symbol;
}

class Finder {
 public:
  Finder(const Analysis& analysis, const Location& word)
      : analysis_(analysis), word_(word), scope_{analysis.entry} {
    for (const Layer& layer : analysis.lowering->layers()) {
      const Location& body = layer.body->location;
      const bool is_inside = body.source == word.source && body.begin < word.begin &&
                             (word.begin < body.end || !body.text().ends_with('}'));
      if (is_inside && (scope_.layer == nullptr || body.begin > scope_.layer->body->location.begin))
        scope_ = layer.scope_for(*layer.owner);
    }
  }

  std::vector<Symbol> find() {
    const std::string_view text = word_.source->text;
    const std::string_view before = text.substr(0, word_.begin);
    if (before.ends_with('.') && !before.ends_with("..")) {
      add_members(word_at(*word_.source, word_.begin - 1).text());
      return std::move(symbols_);
    }
    const bool is_called = text.substr(word_.end).starts_with('(');
    const std::size_t last = before.find_last_not_of(" \t");
    const std::size_t next = text.find_first_not_of(" \t", word_.end);
    const bool is_set =
        next != std::string_view::npos && text[next] == '=' && !text.substr(next).starts_with("==");
    if (is_called) add_functions();
    if (!is_set || last == std::string_view::npos) add_locals(analysis_.entry->tree.root);
    add(named_in(scope_, analysis_.modules, false));
    if (!is_called) add_functions();
    add_words();
    return std::move(symbols_);
  }

 private:
  void add(const std::vector<Named>& names) {
    for (const Named& named : names) symbols_.push_back(symbol_of(named, *analysis_.program));
  }

  /// The innermost first.
  void add_locals(const Syntax& node) {
    if (!holds(node.location, word_)) return;
    for (const Syntax& child : node.children) add_locals(child);
    const bool is_function = node.tag == Tag::function;
    for (const Syntax& child : (is_function ? node.parameters() : node).children) {
      if (is_function || child.tag == Tag::for_clause)
        symbols_.push_back({std::string(child.name().text()),
                            Symbol::value,
                            std::string(child.text()),
                            {},
                            child.name().location});
    }
  }

  void add_operator(const Operator& op, std::string_view name) {
    std::vector<std::string> parameters;
    for (const Parameter& parameter : op.parameters) {
      if (!parameter.is_hidden())
        parameters.push_back(fmt::format("{}: {}", parameter.name, describe(parameter.type)));
    }
    symbols_.push_back({std::string(name), name == op.name ? Symbol::function : Symbol::value,
                        fmt::format("{}({})", op.name, fmt::join(parameters, ", ")),
                        fmt::format("{}\n\nIt gives {}.", op.doc, describe(op.result))});
  }

  void add_functions() {
    add(named_in(scope_, analysis_.modules, true));
    for (const Operator& op : all_operators()) {
      if (!op.doc.empty() && is_word_part(op.name[0])) add_operator(op, op.name);
    }
  }

  void add_words() {
    for (const std::string_view kind : kind_names) {
      const auto [item, module] = analysis_.modules.kind(kind);
      symbols_.push_back({std::string(kind), Symbol::keyword, fmt::format("{} {{ }}", kind),
                          module->tree.doc_of(*item), item->name().location});
    }
    for (const InputDeclaration& input : input_declarations) {
      const std::string context(input.name.substr(0, input.name.find('.')));
      if (!input.doc.empty()) symbols_.push_back({context, Symbol::value, context});
    }
    for (const char* word : {"import", "param", "let", "fn", "if", "then", "else", "for", "in",
                             "and", "or", "not", "true", "false", "none", "super", "outer"})
      symbols_.push_back({word, Symbol::keyword, ""});
  }

  void add_properties(const Layer& layer) {
    for (const auto& [name, declaration] : layer.declarations)
      symbols_.push_back(
          symbol_of({name, declaration.param, declaration.layer->around.module, layer.owner},
                    *analysis_.program));
  }

  void add_members(std::string_view owner) {
    if (const Layer* layer = scope_.layer; layer != nullptr && owner == "super")
      return add_properties(*layer->parent);
    if (owner == "outer")
      return add(named_in(scope_.layer != nullptr ? scope_.layer->around : scope_,
                          analysis_.modules, false));
    if (const auto alias = analysis_.entry->aliases.find(owner);
        alias != analysis_.entry->aliases.end()) {
      for (const Names* names : {&alias->second->rules, &alias->second->functions}) {
        for (const auto& [name, item] : *names) add({{name, item, alias->second}});
      }
      return;
    }
    for (const InputDeclaration& input : input_declarations) {
      if (input.name.starts_with(std::string(owner) + '.'))
        symbols_.push_back({std::string(input.name.substr(owner.size() + 1)), Symbol::value,
                            fmt::format("{}: {}", input.name, input.type), std::string(input.doc)});
    }
    for (const Layer& layer : analysis_.lowering->layers()) {
      if (symbols_.empty() && layer.owner->rule->identity == owner) add_properties(layer);
    }
    if (!symbols_.empty()) return;
    for (const Operator& op : all_operators()) {
      if (!op.doc.empty() && op.name.starts_with('.') && op.name != "..")
        add_operator(op, op.name.substr(1));
    }
  }

  const Analysis& analysis_;
  Location word_;
  Scope scope_;
  std::vector<Symbol> symbols_;
};

}  // namespace

Location word_at(const Source& source, std::uint32_t offset) {
  Location word{&source, offset, offset};
  while (word.begin > 0 && is_word_part(source.text[word.begin - 1])) --word.begin;
  while (word.end < source.text.size() && is_word_part(source.text[word.end])) ++word.end;
  return word;
}

std::vector<Symbol> symbols_at(const Analysis& analysis, const Location& word) {
  return Finder(analysis, word).find();
}

}  // namespace wayside
