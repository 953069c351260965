#include <fmt/format.h>

#include <utility>

#include "compiler/lower/lowering.hpp"

namespace wayside {
namespace {

bool is_whole(const Declaration& declaration) {
  return declaration.param->type().text().find("whole") != std::string_view::npos;
}

/// Whether it names nothing, and so means the same in any rule.
bool is_plain(const Syntax& syntax) {
  return syntax.tag != Tag::name && std::ranges::all_of(syntax.children, is_plain);
}

std::vector<std::string> property_names(const Layer& layer) {
  std::vector<std::string> names;
  for (const auto& [name, declaration] : layer.declarations) names.emplace_back(name);
  return names;
}

}  // namespace

const Layer* Lowering::setter_of(const Layer* layer, std::string_view name) {
  if (layer == nullptr) return nullptr;
  const auto declared = layer->declarations.find(name);
  return declared != layer->declarations.end() ? declared->second.setter : nullptr;
}

NodeId Lowering::property(Instance& self, const Declaration& inherited, const Location& used_at) {
  const Declaration& declaration = self.top->own(inherited);
  const std::string_view name = declaration.name();
  return once({&self, declaration.param}, name, used_at, [&] {
    const Layer& layer = *declaration.setter;
    const Syntax& syntax = *layer.values.at(name);
    if (layer.owner != &self && is_plain(syntax) && is_plain(declaration.param->bounds()))
      return property(*layer.owner, declaration, used_at);
    Binding outer = std::exchange(binding_, {.self = &self});
    binding_.is_inherited = &layer != self.top;
    NodeId value = definition(syntax, name, layer.scope_for(self), used_at, is_whole(declaration));
    const Type type = declared_type(declaration);
    value = type.is_invalid() ? invalid
                              : expect(argument(syntax, value), type, fmt::format("`{}`", name));
    value = constrain(value, self, declaration, syntax.location);
    if (declaration.layer->is_kind) value = check_inputs(value, *self.rule, name, syntax.location);
    binding_ = std::move(outer);
    return graph_.widen(value, type);
  });
}

Type Lowering::declared_type(const Declaration& declaration) {
  const Syntax& param = *declaration.param;
  if (param.type().is_given()) {
    if (const std::optional<Type> type = parse_type(param.type().text())) return *type;
    report(param.type().location, fmt::format("`{}` is not a type", param.type().text()),
           suggest(param.type().text(), type_names()));
    return {};
  }
  const Layer& layer = *declaration.layer;
  const Type type = graph_.type(definition(param.value(), param.name().text(),
                                           layer.scope_for(*layer.owner), param.location));
  if (type.base != Base::nothing) return type;
  report(param.name().location,
         fmt::format("the default does not tell what `{}` holds", param.name().text()),
         fmt::format("give it a type, as in `param {}: {} = {}`", param.name().text(),
                     type.depth > 0 ? "[length]" : "length?", param.value().text()));
  return {};
}

NodeId Lowering::constrain(NodeId value, Instance& self, const Declaration& declaration,
                           const Location& at) {
  const Syntax& param = *declaration.param;
  const Type type = graph_.type(value);
  if (type.base != Base::number) {
    if (!param.bounds().is_given() || value == invalid || type.base == Base::nothing) return value;
    return report(param.bounds().location,
                  fmt::format("only numbers have bounds, but this is {}", describe(type)));
  }
  NodeId bounds = graph_.none();
  if (param.bounds().is_given()) {
    bounds =
        definition(param.bounds(), param.name().text(), declaration.layer->scope_for(self), at);
    bounds = expect(argument(param.bounds(), bounds), {Base::range, type.dimension}, "the bounds");
  }
  // One for each expression, so that all rules that inherit a value share its check.
  const Constraint*& constraint = constraints_[{&param, at.source, at.begin, type.depth}];
  if (constraint == nullptr) {
    constraint = program_.constants.make(Constraint{
        param.name().text(), type, is_whole(declaration), param.value().text().ends_with('%')});
  }
  const NodeId rule = graph_.constant({Base::any}, Value::of(constraint));
  const NodeId checked = graph_.call("<within>", {value, rule, bounds}, type, at);
  // A constant that is out of bounds is a mistake even if nothing reads the property.
  if (const Diagnostic* error = graph_.certain_error(checked)) return report(*error);
  return checked;
}

NodeId Lowering::check_inputs(NodeId value, const Rule& rule, std::string_view name,
                              const Location& at) {
  const InputSet lacking = graph_[value].inputs.without(supplied_inputs(rule.kind, name));
  if (lacking.empty()) return value;
  const Input input = lacking.members().back();
  const std::string property = fmt::format("a {}'s `{}`", name_of(rule.kind), name);
  if (input == Input::thing || input == Input::place) {
    return report(
        at, fmt::format("{} has one value, but this is drawn anew for each thing made", property));
  }
  return report(at, fmt::format("`{}` is not known in {}", declaration_of(input).name, property),
                input == Input::ground_north
                    ? "outside a terrain's height or a scatter's density, `noise` needs `at:`"
                    : "");
}

NodeId Lowering::inherited(const Syntax& name, const Scope& scope) {
  if (scope.layer == nullptr)
    return report(name.location, "`super` means something only inside a rule");
  const Layer* layer = setter_of(scope.layer->parent, name.text());
  if (layer == nullptr) {
    return report(name.location, fmt::format("the parent has no property `{}`", name.text()),
                  suggest(name.text(), property_names(*scope.layer)));
  }
  const Declaration& declaration = layer->declarations.at(name.text());
  const Syntax& syntax = *layer->values.at(name.text());
  const NodeId value = definition(syntax, name.text(), layer->scope_for(*scope.self), name.location,
                                  is_whole(declaration));
  return expect(argument(syntax, value), declared_type(declaration),
                fmt::format("`{}`", name.text()));
}

NodeId Lowering::rule_member(NodeId rule, const Syntax& name) {
  const std::vector<Kind> kinds = graph_.type(rule).kinds.members();
  const Rule* known =
      graph_[rule].form == Form::constant ? graph_[rule].value.as<const Rule*>() : nullptr;
  if (known == nullptr && kinds.size() != 1) {
    return report(name.location, "these rules are of different kinds, and share no properties");
  }
  // If the rule is chosen while building, only its kind's properties are sure to exist.
  const bool is_known = known != nullptr;
  if (!is_known) known = graph_[root_rule(kinds.front())].value.as<const Rule*>();
  Instance& instance = *instance_by_rule_.at(known);
  const auto declared = instance.top->declarations.find(name.text());
  if (declared == instance.top->declarations.end()) {
    return report(name.location, fmt::format("`{}` has no property `{}`", known->name, name.text()),
                  suggest(name.text(), property_names(*instance.top)));
  }
  if (is_known) {
    // A shipped rule means the built-in property, even where the user has one of that name.
    const std::vector<Declaration>& hidden = instance.top->hidden;
    const auto built_in = std::ranges::find(hidden, name.text(), &Declaration::name);
    const bool means_hidden = name.location.source->shipped && built_in != hidden.end();
    return property(instance, means_hidden ? *built_in : declared->second, name.location);
  }
  const Value key = graph_[graph_.text(name.text(), nullptr)].value;
  return graph_.add({.form = Form::property,
                     .type = declared_type(declared->second),
                     .arguments = {convert(rule, graph_.type(rule).required(), name.location)},
                     .value = key,
                     .location = name.location,
                     .inputs = supplied_inputs(known->kind, name.text())});
}

}  // namespace wayside
