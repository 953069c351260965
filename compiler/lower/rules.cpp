#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/lower/lowering.hpp"

namespace wayside {

NodeId Lowering::named_rule(const Export& declared, const Location& used_at) {
  const Syntax& item = *declared.item;
  const std::string name(item.name().text());
  return once({nullptr, &item}, item.name().text(), used_at, [&] {
    const std::optional<Kind> kind = find_kind(item.kind().text());
    if (!kind) {
      return report(item.kind().location,
                    fmt::format("`{}` is not a kind of rule", item.kind().text()),
                    suggest(item.kind().text(), {kind_names.begin(), kind_names.end()}));
    }
    const Scope file{declared.module};
    Binding outer = std::exchange(binding_, {});
    NodeId base = root_rule(*kind);
    if (item.parent().text() == name) {
      // `road Rural : Rural` builds on the imported rule that it hides.
      const Export hidden =
          find_imported(name, item.parent().location, *declared.module, &Module::rules);
      base = named_rule(hidden.item != nullptr ? hidden : declared, item.parent().location);
    } else if (item.parent().is_given()) {
      base = expression(item.parent(), file);
    }
    binding_ = std::move(outer);
    const Instance* parent = instance_of(base, item.parent());
    if (parent == nullptr) return invalid;
    if (parent->rule->kind != *kind) {
      return report(item.parent().location,
                    fmt::format("a {} cannot inherit from the {} `{}`", name_of(*kind),
                                name_of(parent->rule->kind), parent->rule->name));
    }
    return instantiate({*kind, name, name, item.name().location}, parent, item.body(), file);
  });
}

NodeId Lowering::root_rule(Kind kind) {
  const Export root{modules_.kind(name_of(kind)).first, modules_.kind(name_of(kind)).second};
  return once({nullptr, root.item}, name_of(kind), {}, [&] {
    const std::string name(name_of(kind));
    const Syntax& item = *root.item;
    const std::optional<Kind> base = find_kind(item.parent().text());
    const Instance* parent = base ? instance_of(root_rule(*base), item.parent()) : nullptr;
    return instantiate({kind, name, name, item.name().location}, parent, item.body(),
                       {root.module});
  });
}

NodeId Lowering::nested_rule(const Syntax& syntax, const Scope& scope) {
  const Syntax& head = syntax.parent();
  std::optional<Kind> kind = find_kind(head.text());
  if (kind && generation_of_kind(head.text()) > 0 && !head.location.source->shipped) {
    const std::optional<NodeId> users = find_value(head, scope, Skip::built_ins);
    if (users && graph_.type(*users).is(Base::rule)) kind.reset();
  }
  if (!kind && head.tag == Tag::name && !find_value(head, scope)) {
    std::vector<std::string> known = names_in(scope, false);
    known.insert(known.end(), kind_names.begin(), kind_names.end());
    return unknown("kind or rule", head, scope, known);
  }
  const Instance* parent = instance_of(kind ? root_rule(*kind) : apart(head, scope), head);
  if (parent == nullptr) return invalid;
  for (const Instance* around = binding_.self; around != nullptr; around = around->creator) {
    if (around->top->body == &syntax.body())
      return report(head.location, "this rule would contain itself for ever");
  }

  const Rule& base = *parent->rule;
  std::string identity =
      fmt::format("{}.{}:{}", binding_.self != nullptr ? binding_.self->rule->identity : "",
                  binding_.name, base.name);
  // Rules with the same parent in one property are numbered, so that their random values differ.
  // Scatters are not: they are seeded by species, so adding one to a list leaves the rest in place.
  if (const int twins = identity_counts_[identity]++; twins > 0 && base.kind != Kind::scatter) {
    identity += fmt::format("#{}", twins);
  }
  const bool is_users = !head.location.source->shipped || binding_.self == nullptr;
  const Location location = is_users ? head.location : binding_.self->rule->location;
  const NodeId node =
      instantiate({base.kind, base.name, identity, location}, parent, syntax.body(), scope);
  instances_.back().creator = binding_.self;
  return node;
}

Instance* Lowering::instance_of(NodeId node, const Syntax& written) {
  if (node == invalid) return nullptr;
  if (!graph_.type(node).is(Base::rule) || graph_[node].value.is_none()) {
    report(written.location, graph_.type(node).is(Base::rule)
                                 ? "a parent must be one definite rule"
                                 : fmt::format("a parent must be a rule, but this is {}",
                                               describe(graph_.type(node))));
    return nullptr;
  }
  return instance_by_rule_.at(graph_[node].value.as<const Rule*>());
}

NodeId Lowering::instantiate(Rule rule, const Instance* parent, const Syntax& body,
                             const Scope& around) {
  int ancestors = 0;
  for (const Layer* above = parent != nullptr ? parent->top : nullptr;
       above != nullptr && !above->is_kind; above = above->parent)
    ++ancestors;
  if (ancestors > nesting_limit)
    throw Error(rule.location, fmt::format("this rule has more than {} ancestors", nesting_limit));
  Rule& kept = program_.rules.emplace_back(std::move(rule));
  Layer& layer = layers_.emplace_back();
  Instance& instance = instances_.emplace_back(Instance{&kept, &layer, nullptr});
  layer.body = &body;
  layer.around = around;
  layer.owner = &instance;
  layer.is_kind =
      kept.is_named() && kept.name == name_of(kept.kind) && body.location.source->shipped;
  if (parent != nullptr) {
    layer.parent = parent->top;
    layer.declarations = parent->top->declarations;
    layer.hidden = parent->top->hidden;
  }
  if (!layer.is_kind) queue_.push_back(&instance);
  fill(layer, kept);
  instance_by_rule_[&kept] = &instance;
  return graph_.constant(rule_type(kept.kind), Value::of(&kept));
}

void Lowering::fill(Layer& layer, const Rule& rule) {
  Diagnostics clashes;
  Names taken;
  for (const Syntax& item : layer.body->children) {
    count_step(item.location);
    if (item.tag == Tag::broken) continue;
    const std::string_view name = item.name().text();
    declare(item.tag == Tag::function ? layer.functions : taken, item.name(), item, clashes);
    if (item.tag == Tag::let) layer.lets.emplace(name, &item);
    if (item.tag == Tag::param) add_param(layer, rule, item);
  }
  for (Diagnostic& clash : clashes) report(std::move(clash));

  for (const Syntax& item : layer.body->children) {
    if (item.tag == Tag::property) assign(layer, rule, item.name(), item.value());
  }
  for (auto [next, end] = settings_by_body_.equal_range(layer.body); next != end; ++next) {
    const Syntax& setting = *next->second;
    assign(layer, rule, setting.name().name(), setting.value());
  }
}

void Lowering::add_param(Layer& layer, const Rule& rule, const Syntax& param) {
  const std::string_view name = param.name().text();
  const bool is_shipped = param.location.source->shipped;
  const Declaration declaration{&param, &layer, &layer,
                                is_shipped ? generation_of_property(rule.name, name) : 0};
  const auto [entry, is_new] = layer.declarations.emplace(name, declaration);
  Declaration& earlier = entry->second;
  if (!is_new && earlier.generation > declaration.generation) {
    layer.hidden.push_back(std::exchange(earlier, declaration));
  } else if (earlier.layer != &layer) {
    report(param.name().location, fmt::format("`{}` already has a property `{}`", rule.name, name),
           fmt::format("to set it, write `{} = ...` without `param`", name));
    earlier.setter = &layer;
  }
  layer.values[name] = &param.value();
}

void Lowering::assign(Layer& layer, const Rule& rule, const Syntax& name, const Syntax& value) {
  if (const auto declared = layer.declarations.find(name.text());
      declared != layer.declarations.end()) {
    declared->second.setter = &layer;
    layer.values[name.text()] = &value;
    return;
  }
  if (value.tag == Tag::broken) return;
  std::vector<std::string> known;
  for (const auto& [property, declaration] : layer.declarations) known.emplace_back(property);
  std::string hint = suggest(name.text(), known);
  if (hint.empty()) hint = "to add a property write `param`; for a private name, `let`";
  report(name.location,
         fmt::format("this {} has no property `{}`", name_of(rule.kind), name.text()), hint);
}

Property Lowering::lowered(Instance& instance, const Declaration& declaration) {
  const Location& rule = instance.rule->location;
  const NodeId node = property(instance, declaration, rule);
  if (const Diagnostic* error = graph_.certain_error(node)) {
    Diagnostic located = *error;
    blame(located, rule);
    report(std::move(located));
  }
  const std::string_view name = declaration.name();
  return {std::string(name), node, declaration.setter->values.at(name)->location};
}

void Lowering::finish(Instance& instance) {
  Rule& rule = *instance.rule;
  rule.properties.reserve(instance.top->declarations.size());
  for (const auto& [name, declaration] : instance.top->declarations)
    rule.properties.push_back(lowered(instance, declaration));
  for (const Declaration& declaration : instance.top->hidden)
    rule.hidden.push_back(lowered(instance, declaration));
  const Layer& own = *instance.top;
  if (!own.body->location.source->shipped)
    check_unused(own.lets, own.functions, own.scope_for(instance));
  if (rule.kind == Kind::network || rule.kind == Kind::streets) list_presets(instance);
}

void Lowering::list_presets(Instance& network) {
  std::map<std::string, std::pair<Generation, Export>> roads;
  const auto add = [&](const Module& module, const std::string& prefix) {
    for (const auto& [name, item] : module.rules) {
      if (item->kind().text() != "road") continue;
      const std::pair road(module.source().shipped ? generation_of_preset(name) : 0,
                           Export{item, &module});
      auto& known = roads.emplace(prefix + std::string(name), road).first->second;
      if (road.first < known.first) known = road;
    }
  };
  for (const Layer* layer = network.top; !layer->is_kind; layer = layer->parent) {
    const Module& file = *layer->around.module;
    add(file, "");
    for (const Module* imported : file.imports) add(*imported, "");
    for (const auto& [alias, imported] : file.aliases) add(*imported, std::string(alias) + ".");
  }
  for (const Module* module : modules_.stdlib()) add(*module, "");
  for (const auto& [preset, road] : roads) {
    const NodeId node = named_rule(road.second, network.rule->location);
    network.rule->presets.emplace(preset, graph_[node].value.as<const Rule*>());
  }
}

}  // namespace wayside
