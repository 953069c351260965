#include "cli/preview/rule_edits.hpp"

#include <fmt/format.h>

#include "cli/commands/text_files.hpp"
#include "cli/preview/list_edits.hpp"
#include "cli/preview/versions.hpp"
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

/// Reads a number's bounds and unit from the `<within>` check that the compiler wraps it in.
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

/// Null unless the property is a constant curve.
const Curve* curve_of(const Program& program, const Property& property) {
  const Node& node = program.nodes[property.node];
  const bool is_curve =
      node.form == Form::constant && !node.value.is_none() && node.type.is(Base::curve);
  return is_curve ? &node.value.as<Curve>() : nullptr;
}

/// What a change of a key starts from. An inherited curve is copied as numbers, since the names in
/// its formulas may mean nothing here.
std::string curve_text(const Layer& layer, const Property& property, const Curve& curve) {
  return layer.values.contains(property.name) ? std::string(property.location.text())
                                              : written_curve(curve.keys());
}

Json curve_control(const Curve& curve, const std::string& text) {
  const std::vector<KeyFreedom> freedoms = freedoms_of(text, curve.keys());
  Json keys = Json::array();
  for (std::size_t i = 0; i < curve.keys().size(); ++i) {
    const KeyFreedom freedom = freedoms.empty() ? KeyFreedom() : freedoms[i];
    keys.push_back({{"at", {curve.keys()[i].t, curve.keys()[i].value}},
                    {"is_free", {freedom.t, freedom.value}}});
  }
  return {{"sort", "curve"}, {"keys", keys}, {"is_listed", !freedoms.empty()}};
}

/// The slider, switch or picker for a property. Null if it can only be edited as text.
Json control_of(const Program& program, const Layer& layer, const Property& property) {
  if (const Curve* curve = curve_of(program, property))
    return curve_control(*curve, curve_text(layer, property, *curve));
  const Node& node = program.nodes[property.node];
  if (node.form != Form::constant || node.value.is_none()) return {};
  if (node.type.is(Base::truth)) return {{"sort", "truth"}, {"value", node.value.as<bool>()}};
  if (node.type.is(Base::colour)) return {{"sort", "colour"}, {"value", show(program, property)}};
  static const std::vector<std::pair<Dimension, const char*>> unit_names = {
      {{0, 0}, ""}, {{1, 0}, "m"}, {{0, 1}, "deg"}, {{-1, 0}, " / 1m"}};
  const auto unit =
      std::ranges::find(unit_names, node.type.dimension, &std::pair<Dimension, const char*>::first);
  if (!node.type.is(Base::number) || unit == unit_names.end()) return {};
  Json control = {{"sort", "number"}, {"value", node.value.number()}, {"unit", unit->second}};
  add_bounds(program, property.node, control);
  return control;
}

/// If the user's `param` and a built-in property share the name, this is the user's.
const Property& visible_property(const Layer& layer, std::string_view name) {
  return *std::ranges::find(layer.owner->rule->properties, name, &Property::name);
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
    const Property& property = visible_property(layer, declaration->name());
    properties.push_back(
        {{"name", property.name},
         {"doc", declaration->layer->around.module->tree.doc_of(*declaration->param)},
         {"text", property.location.text()},
         {"is_own", layer.values.contains(property.name)},
         {"control", control_of(program, layer, property)}});
  }
  return properties;
}

/// Throws an `Error` unless it is written in a file, and still as `was`.
const Property& property_as_seen(const Layer& layer, const std::string& name,
                                 const std::string& was) {
  if (!layer.declarations.contains(name))
    throw Error(fmt::format("this rule has no property `{}`", name));
  const Property& property = visible_property(layer, name);
  if (property.location.source->name == "--set")
    throw Error(fmt::format("`{}` is given by --set", name));
  if (property.location.text() != was) throw changed_on_disk(fmt::format("`{}`", name));
  return property;
}

/// The text of the rule's file, with the property's expression replaced or its item added.
std::string with_expression(const Layer& layer, const Property& property, const std::string& text) {
  if (layer.values.contains(property.name)) return spliced(property.location, text);
  const std::string item = fmt::format("{} = {}", property.name, text);
  const Location& body = layer.body->location;
  const std::string_view whole = body.source->text;
  const std::uint32_t brace = body.end - 1;
  const auto at = static_cast<std::uint32_t>(whole.find_last_not_of(" \t", brace - 1) + 1);
  const Location place{body.source, at, at};
  if (whole[at - 1] == '\n')
    return spliced(place, fmt::format("{}  {}{}", whole.substr(at, brace - at), item,
                                      line_end_near(whole, at - 1)));
  const bool needs_comma = whole[at - 1] != '{' && whole[at - 1] != ',';
  return spliced(place,
                 fmt::format("{} {}{}", needs_comma ? "," : "", item, at == brace ? " " : ""));
}

/// Throws an `Error` unless the text is one expression without comments.
void check_expression(const std::string& text, const char* if_commented) {
  const Source trial{"", "R.p = " + text, {}};
  Diagnostics mistakes;
  const Tree tree = parse_setting(trial, mistakes);
  if (!mistakes.empty()) throw Error(mistakes.front().message);
  if (!tree.comments.empty()) throw Error(if_commented);
}

}  // namespace

Json describe_rules(const Analysis& analysis) {
  Json rules = Json::array();
  LineCounter lines;
  std::map<const Source*, std::string> versions;
  for (const auto& [id, layer] : users_layers(analysis)) {
    const Rule& rule = *layer->owner->rule;
    const Location& body = layer->body->location;
    if (!versions.contains(body.source)) versions[body.source] = version_of(body.source->text);
    rules.push_back(
        {{"id", id},
         {"kind", name_of(rule.kind)},
         {"name", rule.name},
         {"version", rule.is_named() ? Json() : Json(versions.at(body.source))},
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
  throw Error("that rule is no longer in the file");
}

std::string with_property(const Layer& layer, const std::string& name, const std::string& was,
                          const std::string& text) {
  check_expression(text, "write comments in the file itself");
  const Property& property = property_as_seen(layer, name, was);
  if (layer.values.contains(name))
    check_expression(was, "this value has comments in it; change it in the file itself");
  return with_expression(layer, property, text);
}

CurveChange with_curve_key(const Program& program, const Layer& layer, const std::string& name,
                           const std::string& was, const KeyEdit& edit) {
  const Property& property = property_as_seen(layer, name, was);
  const Curve* curve = curve_of(program, property);
  if (curve == nullptr) throw Error(fmt::format("`{}` is a formula, or no curve at all", name));
  const std::string text = edited_curve(curve_text(layer, property, *curve), curve->keys(), edit);
  return {text, with_expression(layer, property, text)};
}

}  // namespace wayside::preview
