#include "compiler/commands/preview/rule_edits.hpp"

#include <fmt/format.h>

#include "compiler/commands/text_files.hpp"
#include "runtime/formats/graph_file.hpp"
#include "runtime/geometry/curve.hpp"
#include "runtime/schema/line_counter.hpp"

namespace wayside::preview {
namespace {

using Json = nlohmann::json;

/// By id. A body that several rules share is shown as the first of them.
std::vector<std::pair<std::string, const Layer*>> users_layers(const Analysis& analysis) {
  std::vector<std::pair<std::string, const Layer*>> layers;
  std::set<const Syntax*> bodies;
  std::map<std::string_view, int> namesakes;
  for (const Layer& layer : analysis.lowering->layers()) {
    const Source& source = *layer.body->location.source;
    if (source.shipped || source.name == "--set" || !bodies.insert(layer.body).second) continue;
    const std::string& identity = layer.owner->rule->identity;
    layers.emplace_back(fmt::format("{}:{}:{}", source.name, identity, namesakes[identity]++),
                        &layer);
  }
  return layers;
}

/// The check that the compiler puts round a number, which knows how it was declared.
void add_bounds(const Program& program, NodeId id, Json& control) {
  const Node& node = program.nodes[id];
  const std::vector<NodeId>& arguments = node.form == Form::constant ? node.folded : node.arguments;
  if (node.op == nullptr) return;
  if (node.op->name == "<as>") return add_bounds(program, arguments[0], control);
  if (node.op->name != "<within>") return;
  const auto& constraint = program.nodes[arguments[1]].value.as<Constraint>();
  control["whole"] = constraint.whole;
  if (constraint.in_percent) control["unit"] = "%";
  if (const auto* bounds = program.nodes[arguments[2]].value.as<const Range*>())
    control["bounds"] = {bounds->low, bounds->high};
}

/// Null for a property that only its text can show.
Json control_of(const Program& program, const Property& property) {
  const Node& node = program.nodes[property.node];
  if (node.form != Form::constant || node.value.is_none()) return {};
  if (node.type.is(Base::truth)) return {{"sort", "truth"}, {"value", node.value.as<bool>()}};
  if (node.type.is(Base::colour)) return {{"sort", "colour"}, {"value", show(program, property)}};
  if (node.type.is(Base::curve)) {
    Json keys = Json::array();
    for (const CurveKey& key : node.value.as<Curve>().keys()) keys.push_back({key.t, key.value});
    return {{"sort", "curve"}, {"keys", keys}};
  }
  static const std::vector<std::pair<Dimension, const char*>> unit_names = {
      {{0, 0}, ""}, {{1, 0}, "m"}, {{0, 1}, "deg"}, {{-1, 0}, " / 1m"}};
  const auto unit =
      std::ranges::find(unit_names, node.type.dimension, &std::pair<Dimension, const char*>::first);
  if (!node.type.is(Base::number) || unit == unit_names.end()) return {};
  Json control = {{"sort", "number"}, {"value", node.value.number()}, {"unit", unit->second}};
  add_bounds(program, property.node, control);
  return control;
}

Json properties_of(const Layer& layer, const Program& program) {
  std::vector<const Declaration*> declarations;
  for (const auto& [name, declaration] : layer.declarations) declarations.push_back(&declaration);
  // As they are written, and a rule's own before its kind's.
  std::ranges::sort(declarations, {}, [](const Declaration* declaration) {
    return std::tuple(declaration->layer->is_kind, declaration->param->location.source->name,
                      declaration->param->location.begin);
  });
  Json properties = Json::array();
  for (const Declaration* declaration : declarations) {
    const Property& property = layer.owner->rule->property((*declaration->param)[0].text());
    properties.push_back(
        {{"name", property.name},
         {"doc", declaration->layer->around.module->tree.doc_of(*declaration->param)},
         {"text", property.location.text()},
         {"is_own", layer.values.contains(property.name)},
         {"control", control_of(program, property)}});
  }
  return properties;
}

}  // namespace

Json describe_rules(const Analysis& analysis) {
  Json rules = Json::array();
  LineCounter lines;
  for (const auto& [id, layer] : users_layers(analysis)) {
    const Rule& rule = *layer->owner->rule;
    const Location& body = layer->body->location;
    rules.push_back(
        {{"id", id},
         {"kind", name_of(rule.kind)},
         {"name", rule.name},
         {"is_in_entry", body.source == analysis.program->source},
         {"place",
          fmt::format("{}:{}", std::filesystem::path(body.source->name).filename().string(),
                      lines.at(*body.source, body.begin).line)},
         {"properties", properties_of(*layer, *analysis.program)}});
  }
  return rules;
}

const Layer& find_layer(const Analysis& analysis, const std::string& id) {
  for (const auto& [own_id, layer] : users_layers(analysis)) {
    if (own_id == id) return *layer;
  }
  throw Problem("that rule is no longer in the file");
}

std::string with_property(const Layer& layer, const std::string& property, const std::string& was,
                          const std::string& text) {
  const Source trial{"", "R.p = " + text, {}};
  Diagnostics mistakes;
  if (const Tree tree = parse_setting(trial, mistakes); !mistakes.empty() || !tree.comments.empty())
    throw Problem(mistakes.empty() ? "write comments in the file itself"
                                   : mistakes.front().message);
  if (!layer.declarations.contains(property))
    throw Problem(fmt::format("this rule has no property `{}`", property));
  const Location& body = layer.body->location;
  const Location& written = layer.owner->rule->property(property).location;
  if (written.source->name == "--set")
    throw Problem(fmt::format("`{}` is given by --set", property));
  if (written.text() != was)
    throw Problem(fmt::format("`{}` has changed on the disk, and is left as it is", property));
  if (layer.values.contains(property)) return spliced(written, text);

  const std::string item = fmt::format("{} = {}", property, text);
  const std::string_view whole = body.source->text;
  const std::size_t last_line = whole.rfind('\n', body.end - 1) + 1;
  if (last_line > body.begin && whole.find_first_not_of(" \t", last_line) == body.end - 1) {
    const auto at = static_cast<std::uint32_t>(last_line);
    const std::string_view margin = whole.substr(at, body.end - 1 - at);
    return spliced({body.source, at, at},
                   fmt::format("{}  {}{}\n", margin, item, whole[at - 2] == '\r' ? "\r" : ""));
  }
  if (layer.body->children.empty())
    return spliced({body.source, body.end - 1, body.end - 1},
                   fmt::format("{}{} ", whole[body.end - 2] == ' ' ? "" : " ", item));
  const auto at = static_cast<std::uint32_t>(
      whole.find_last_not_of(" \t", layer.body->children.back().location.end - 1) + 1);
  return spliced({body.source, at, at}, ", " + item);
}

}  // namespace wayside::preview
