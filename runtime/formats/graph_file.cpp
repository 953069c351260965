#include "runtime/formats/graph_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "runtime/geometry/curve.hpp"

namespace wayside {
namespace {

using Json = nlohmann::ordered_json;

std::string show(Value value, const Type& type) {
  if (value.is_none()) return "none";
  if (type.depth > 0) {
    constexpr std::size_t most_shown = 8;
    const List& list = value.as<List>();
    std::vector<std::string> items;
    for (const Value item : list.first(std::min(list.size(), most_shown)))
      items.push_back(type.depth > 3 ? "..." : show(item, type.item()));
    return fmt::format("[{}{}]", fmt::join(items, ", "), list.size() > most_shown ? ", ..." : "");
  }
  switch (type.base) {
    case Base::number: return wayside::show(value.number(), type.dimension);
    case Base::truth: return value.as<bool>() ? "true" : "false";
    case Base::text: return fmt::format("\"{}\"", value.as<Text>().text);
    case Base::colour: return fmt::format("#{:06x}", value.as<std::uint64_t>());
    case Base::random_key: return fmt::format("key {:016x}", value.as<std::uint64_t>());
    case Base::rule: return value.as<Rule>().identity;
    case Base::any: return std::string(value.as<Constraint>().property);
    case Base::range:
      return fmt::format("{} .. {}", wayside::show(value.as<Range>().low, type.dimension),
                         wayside::show(value.as<Range>().high, type.dimension));
    case Base::curve: return fmt::format("curve of {} keys", value.as<Curve>().keys().size());
    default: return describe(type);
  }
}

std::string label_of(const Node& node) {
  switch (node.form) {
    case Form::constant: return show(node.value, node.type);
    case Form::input: return std::string(declaration_of(node.input).name);
    case Form::call: return std::string(node.op->name);
    case Form::choice: return "if";
    case Form::loop: return fmt::format("for {}", node.loop);
    case Form::item: return fmt::format("item of {}", node.loop);
    case Form::turn: return fmt::format("turn of {}", node.loop);
    default: return fmt::format(".{}", node.value.as<Text>().text);
  }
}

/// All that can be reached from some rules.
class Reach {
 public:
  Reach(const Program& program, std::span<const Rule* const> roots) {
    for (const Rule* rule : roots) add(rule);
    // Following one rule may add others.
    for (std::size_t next = 0; next < rules.size();) {
      std::vector<NodeId> open;
      for (const Property& property : rules[next++]->properties) open.push_back(property.node);
      while (!open.empty()) {
        const NodeId id = open.back();
        open.pop_back();
        if (!nodes.insert(id).second) continue;
        const Node& node = program.nodes[id];
        open.insert(open.end(), node.arguments.begin(), node.arguments.end());
        if (node.form == Form::constant && node.type.base == Base::rule)
          add_all(node.value, node.type.depth);
      }
    }
  }

  std::vector<const Rule*> rules;
  std::set<NodeId> nodes;

 private:
  void add(const Rule* rule) {
    if (seen_.insert(rule).second) rules.push_back(rule);
  }
  void add_all(Value value, int depth) {
    if (value.is_none() || !lists_.insert(value.as<std::uint64_t>()).second) return;
    if (depth == 0) return add(value.as<const Rule*>());
    for (const Value item : value.as<List>()) add_all(item, depth - 1);
  }

  std::set<const Rule*> seen_;
  std::set<std::uint64_t> lists_;
};

/// DOT escapes a quote and a backslash as JSON does, and also reads `&` as the start of an entity.
std::string in_quotes(std::string_view text) {
  std::string plain;
  for (const char c : text) plain += c == '&' ? std::string("&amp;") : std::string(1, c);
  return Json(plain).dump();
}

}  // namespace

std::string show(const Program& program, const Property& property) {
  const Node& node = program.nodes[property.node];
  const std::string_view written = property.location.text();
  const bool is_plain = node.type.base >= Base::nothing && node.type.base <= Base::range;
  if (node.form == Form::constant && is_plain) {
    const bool is_share =
        node.type.is(Base::number) && !node.value.is_none() && written.ends_with('%');
    return is_share ? fmt::format("{:g}%", 100 * node.value.number()) : show(node.value, node.type);
  }
  constexpr std::size_t longest = 70;
  std::string line;
  for (const char c : written) {
    if (line.size() >= longest && starts_character(c)) return line + "...";
    if (static_cast<unsigned char>(c) > ' ') {
      line += c;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

std::string graph_as_dot(const Program& program, std::span<const Rule* const> rules) {
  const Reach reach(program, rules);
  std::string dot = "digraph wayside {\n  rankdir=LR;\n";
  for (const NodeId id : reach.nodes) {
    const Node& node = program.nodes[id];
    dot += fmt::format("  n{} [label={}{}];\n", id, in_quotes(label_of(node)),
                       node.form == Form::constant ? ", shape=plaintext" : "");
    for (const NodeId argument : node.arguments)
      dot += fmt::format("  n{} -> n{};\n", argument, id);
  }
  for (std::size_t i = 0; i < reach.rules.size(); ++i) {
    const Rule& rule = *reach.rules[i];
    dot += fmt::format("  r{} [label={}, shape=box, style=bold];\n", i,
                       in_quotes(fmt::format("{} {}", name_of(rule.kind), rule.identity)));
    for (const Property& property : rule.properties)
      dot += fmt::format("  n{} -> r{} [label={}];\n", property.node, i, in_quotes(property.name));
  }
  return dot + "}\n";
}

std::string graph_as_json(const Program& program, std::span<const Rule* const> rules) {
  constexpr std::array<const char*, 8> forms = {"constant", "input", "call", "choice",
                                                "loop",     "item",  "turn", "property"};
  const Reach reach(program, rules);
  Json json = {{"rules", Json::array()}, {"nodes", Json::array()}};
  for (const Rule* rule : reach.rules) {
    Json properties = Json::object();
    for (const Property& property : rule->properties) properties[property.name] = property.node;
    json["rules"].push_back(
        {{"kind", name_of(rule->kind)}, {"name", rule->identity}, {"properties", properties}});
  }
  for (const NodeId id : reach.nodes) {
    const Node& node = program.nodes[id];
    json["nodes"].push_back({{"id", id},
                             {"form", forms[static_cast<std::size_t>(node.form)]},
                             {"label", label_of(node)},
                             {"type", describe(node.type)},
                             {"arguments", node.arguments}});
  }
  return json.dump(1) + '\n';
}

}  // namespace wayside
