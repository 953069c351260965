#include <fmt/format.h>

#include <algorithm>

#include "compiler/lower/lowering.hpp"

namespace wayside {

Scope Lowering::with_local(Scope scope, std::string_view name, NodeId node) {
  scope.locals = &locals_.emplace_back(Local{name, node, scope.locals});
  return scope;
}

NodeId Lowering::name(const Syntax& name, const Scope& scope) {
  // In `width = width`, the second is the one further out, if there is one.
  if (scope.self != nullptr && scope.self == binding_.self && name.text() == binding_.name) {
    if (const auto found = find_value(name, scope, Skip::own_rule)) return *found;
  }
  if (const auto found = find_value(name, scope)) return *found;
  if (is_context(name.text())) return graph_.text(name.text(), nullptr, Base::context);
  if (!graph_.overloads(name.text()).empty() ||
      find_export(name.text(), name.location, *scope.module, &Module::functions).item != nullptr) {
    return report(name.location, fmt::format("`{}` is a function, not a value", name.text()),
                  fmt::format("call it: `{}(...)`", name.text()));
  }
  return unknown("name", name, scope, names_in(scope, false));
}

std::optional<NodeId> Lowering::find_local(const Syntax& name, const Scope& scope, bool is_outer) {
  for (const Local* local = scope.locals; local != nullptr; local = local->previous) {
    if (local->name != name.text()) continue;
    if (!is_outer || graph_[local->node].loops.empty()) return local->node;
    return report(
        name.location,
        fmt::format("a nested rule cannot use `{}`, which changes in a loop", name.text()));
  }
  return std::nullopt;
}

std::optional<NodeId> Lowering::find_value(const Syntax& name, const Scope& scope, Skip skip) {
  const std::string_view word = name.text();
  // A built-in property from a later release is used only if no outer scope has the name.
  std::pair<Instance*, const Declaration*> newer;
  for (const Scope* level = &scope;; level = &level->layer->around) {
    if (const auto local = find_local(name, *level, level != &scope)) return local;
    const Layer* layer = level->layer;
    if (layer == nullptr) break;
    if (level == &scope && skip == Skip::own_rule) continue;
    if (const auto let = layer->lets.find(word); let != layer->lets.end())
      return definition(let->second->value(), word, layer->scope_for(*level->self), name.location);
    const auto declared = layer->declarations.find(word);
    if (declared == layer->declarations.end()) continue;
    const Declaration& found = declared->second;
    if (skip == Skip::built_ins && found.param->location.source->shipped) continue;
    if (found.generation == 0 || name.location.source->shipped || layer->values.contains(word))
      return property(*level->self, found, name.location);
    if (newer.second == nullptr || found.generation < newer.second->generation)
      newer = {level->self, &found};
  }
  if (const auto found = find_in_file(name, *scope.module)) return found;
  // A `--set` on a library's rule may also name what the built file declares.
  if (name.location.source != &scope.module->source()) {
    if (const auto found = find_in_file(name, entry_)) return found;
  }
  if (newer.second == nullptr) return std::nullopt;
  return property(*newer.first, *newer.second, name.location);
}

std::optional<NodeId> Lowering::find_in_file(const Syntax& name, const Module& module) {
  if (const auto let = module.lets.find(name.text()); let != module.lets.end()) {
    return definition(let->second->value(), name.text(), {&module}, name.location);
  }
  const Export rule = find_export(name.text(), name.location, module, &Module::rules);
  if (rule.item == nullptr) return std::nullopt;
  return named_rule(rule, name.location);
}

Lowering::Export Lowering::find_export(std::string_view name, const Location& at,
                                       const Module& module, Names Module::*table) {
  const auto own = (module.*table).find(name);
  return own != (module.*table).end() ? Export{own->second, &module}
                                      : find_imported(name, at, module, table);
}

Lowering::Export Lowering::find_imported(std::string_view name, const Location& at,
                                         const Module& module, Names Module::*table) {
  Export found;
  const auto look_in = [&](const Module* file) {
    const auto item = (file->*table).find(name);
    if (item == (file->*table).end()) return;
    const bool is_shipped = file->source().shipped;
    if (found.item != nullptr && found.module->source().shipped != is_shipped) {
      if (is_shipped) return;  // The user's name wins, since a shipped library may gain any name.
    } else if (found.item != nullptr && found.module != file) {
      report(at,
             fmt::format("both {} and {} define `{}`", found.module->source().name,
                         file->source().name, name),
             fmt::format("import one with `as`, and write `that.{}`", name));
    }
    found = {item->second, file};
  };
  for (auto [next, end] = module.imported.equal_range(name); next != end; ++next)
    look_in(next->second);
  if (found.item == nullptr) std::ranges::for_each(modules_.stdlib(), look_in);
  return found;
}

const Module* Lowering::find_alias(const Syntax& base, const Scope& scope) {
  const auto alias = scope.module->aliases.find(base.text());
  if (base.tag != Tag::name || alias == scope.module->aliases.end()) return nullptr;
  for (const Local* local = scope.locals; local != nullptr; local = local->previous) {
    if (local->name == base.text()) return nullptr;
  }
  return alias->second;
}

NodeId Lowering::member(const Syntax& syntax, const Scope& scope) {
  const Syntax& base = syntax.base();
  const Syntax& field = syntax.name();
  if (base.text() == "super") return inherited(field, scope);
  if (base.text() == "outer") {
    const Scope around =
        scope.layer != nullptr ? Scope{scope.module, scope.self, scope.layer} : Scope{scope.module};
    if (const auto found = find_value(field, around, Skip::own_rule)) return *found;
    return unknown("outer name", field, scope, names_in(scope, false));
  }
  if (const Module* module = find_alias(base, scope)) {
    const auto rule = module->rules.find(field.text());
    if (rule != module->rules.end()) return named_rule({rule->second, module}, field.location);
    return unknown(fmt::format("rule in `{}`", base.text()), field, scope,
                   names_in({module}, false));
  }

  const NodeId value = apart(base, scope);
  const Type type = graph_.type(value);
  if (value == invalid) return invalid;
  if (type.is(Base::context)) return context_field(value, field);
  if (type.is(Base::rule)) return rule_member(value, field);
  std::vector<std::string> members;
  for (const Operator& op : graph_.operators()) {
    if (!op.name.starts_with('.') || op.name == ".." || !takes_first(op, type)) continue;
    if (op.name.substr(1) == field.text())
      return call_operator(op.name, {argument(base, value)}, syntax.location);
    members.emplace_back(op.name.substr(1));
  }
  std::string hint = type.depth > 0 ? "for the number of items write `count(list)`"
                                    : suggest(field.text(), members);
  if (hint.empty() && !members.empty()) hint = fmt::format("it has {}", fmt::join(members, ", "));
  return report(field.location, fmt::format("{} has no `{}`", describe(type), field.text()), hint);
}

NodeId Lowering::context_field(NodeId context, const Syntax& name) {
  if (graph_[context].form != Form::constant)
    return report(name.location, "a context cannot be chosen while building");
  const std::string_view owner = graph_[context].value.as<Text>().text;
  const std::string prefix = fmt::format("{}.", owner);
  if (const auto input = find_input(prefix + std::string(name.text()))) return graph_.input(*input);
  std::vector<std::string> fields;
  for (const InputDeclaration& input : input_declarations) {
    if (input.name.starts_with(prefix)) fields.emplace_back(input.name.substr(prefix.size()));
  }
  const std::string hint = suggest(name.text(), fields);
  return report(name.location, fmt::format("`{}` has no `{}`", owner, name.text()),
                hint.empty() ? fmt::format("it has {}", fmt::join(fields, ", ")) : hint);
}

NodeId Lowering::unknown(std::string_view what, const Syntax& name, const Scope& scope,
                         const std::vector<std::string>& known) {
  if (scope.module->has_gaps) return invalid;
  std::string hint = suggest(name.text(), known);
  for (const Module* library : modules_.all_shipped()) {
    const std::filesystem::path file = library->source().name;
    if (file.parent_path().filename() == "rules" && library->rules.contains(name.text())) {
      hint = fmt::format("add `import \"{}\"`", file.stem().string());
    }
  }
  return report(name.location, fmt::format("`{}` is not a known {}", name.text(), what), hint);
}

std::vector<Named> named_in(const Scope& scope, const Modules& modules, bool functions) {
  std::vector<Named> found;
  const auto add = [&](const Names& table, const Module* module) {
    for (const auto& [name, item] : table) found.push_back({name, item, module});
  };
  for (const Scope* level = &scope; level->layer != nullptr; level = &level->layer->around) {
    add(functions ? level->layer->functions : level->layer->lets, level->layer->around.module);
    for (const auto& [name, declaration] : level->layer->declarations) {
      if (!functions)
        found.push_back({name, declaration.param, declaration.layer->around.module, level->self});
    }
  }
  if (!functions) add(scope.module->lets, scope.module);
  std::vector<const Module*> files = {scope.module};
  files.insert(files.end(), scope.module->imports.begin(), scope.module->imports.end());
  files.insert(files.end(), modules.stdlib().begin(), modules.stdlib().end());
  for (const Module* file : files) add(functions ? file->functions : file->rules, file);
  return found;
}

std::vector<std::string> Lowering::names_in(const Scope& scope, bool functions) const {
  std::vector<std::string> names;
  for (const Scope* level = &scope; level != nullptr && !functions;
       level = level->layer != nullptr ? &level->layer->around : nullptr) {
    for (const Local* local = level->locals; local != nullptr; local = local->previous)
      names.emplace_back(local->name);
  }
  for (const Named& named : named_in(scope, modules_, functions)) names.emplace_back(named.name);
  if (functions) {
    for (const Operator& op : graph_.operators()) {
      if (!op.doc.empty() && !op.name.starts_with('.')) names.emplace_back(op.name);
    }
  } else {
    for (const InputDeclaration& input : input_declarations) {
      if (!input.doc.empty()) names.emplace_back(input.name.substr(0, input.name.find('.')));
    }
  }
  return names;
}

}  // namespace wayside
