#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "compiler/lower/lowering.hpp"
#include "runtime/geometry/random.hpp"

namespace wayside {

Argument Lowering::argument(const Syntax& syntax, NodeId node, const Syntax* name) {
  return {&syntax, name, node, graph_.type(node)};
}

NodeId Lowering::call(const Syntax& syntax, const Scope& scope, const Syntax* piped) {
  const bool has_parentheses = syntax.tag == Tag::call;
  const Syntax& callee = has_parentheses ? syntax.callee() : syntax;
  const std::string_view word = callee.text();
  const bool keeps_whole = word == "min" || word == "max" || word == "clamp" || word == "pick";
  const auto lower = [&](const Syntax& value) {
    return keeps_whole ? expression(value, scope) : apart(value, scope);
  };
  Arguments arguments;
  if (piped != nullptr) arguments.push_back(argument(*piped, lower(*piped)));
  for (const Syntax& given : has_parentheses ? syntax.arguments() : std::span<const Syntax>()) {
    const bool is_named = given.tag == Tag::named;
    const Syntax& value = is_named ? given.value() : given;
    arguments.push_back(argument(value, lower(value), is_named ? &given.name() : nullptr));
  }

  if (const Module* module =
          callee.tag == Tag::member ? find_alias(callee.base(), scope) : nullptr) {
    const auto function = module->functions.find(callee.name().text());
    if (function == module->functions.end())
      return unknown("function", callee.name(), scope, names_in({module}, true));
    return call_function(*function->second, {module}, arguments, syntax.location);
  }
  if (callee.tag != Tag::name) {
    if (callee.tag == Tag::member && scope.module->has_gaps) return invalid;
    return report(callee.location, "only a function can be called",
                  piped != nullptr ? "`|>` binds looser than arithmetic; use parentheses"
                                   : "to chain calls, write `x |> f(y)`");
  }
  for (const Scope* level = &scope; level->layer != nullptr; level = &level->layer->around) {
    if (const auto own = level->layer->functions.find(word); own != level->layer->functions.end()) {
      return call_function(*own->second, level->layer->scope_for(*level->self), arguments,
                           syntax.location);
    }
  }
  if (const Export found = find_export(word, callee.location, *scope.module, &Module::functions);
      found.item != nullptr) {
    return call_function(*found.item, {found.module}, arguments, syntax.location);
  }
  if (graph_.overloads(word).empty())
    return unknown("function", callee, scope, names_in(scope, true));
  const bool samples_whole = word == "random" && binding_.whole && arguments.size() == 1 &&
                             arguments[0].type == Type{Base::range};
  return call_operator(samples_whole ? "<random whole>" : word, arguments, syntax.location);
}

NodeId Lowering::call_function(const Syntax& function, Scope inside, const Arguments& arguments,
                               const Location& at) {
  const std::string_view name = function.name().text();
  if (std::ranges::count(binding_.functions, &function) > 0) {
    return report(at, fmt::format("`{}` calls itself, which functions may not", name),
                  "repeat with `[for ...]` instead");
  }
  called_.insert(&function);
  const std::vector<Syntax>& parameters = function.parameters().children;
  std::vector<std::string_view> names;
  for (const Syntax& parameter : parameters) names.push_back(parameter.name().text());
  const auto placed = place_arguments(name, names, arguments);
  if (placed.misfit) return report(*placed.misfit);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (placed.arguments[i] == nullptr && !parameters[i].value().is_given()) {
      return report(at, fmt::format("`{}` needs `{}`", name, names[i]));
    }
  }

  binding_.functions.push_back(&function);
  binding_.calls.push_back({at, fmt::format("in this call of `{}`", name)});
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Argument* given = placed.arguments[i];
    inside = with_local(inside, names[i],
                        given != nullptr ? given->node : apart(parameters[i].value(), inside));
  }
  const NodeId result = expression(function.value(), inside);
  binding_.calls.pop_back();
  binding_.functions.pop_back();
  return result;
}

NodeId Lowering::call_operator(std::string_view name, const Arguments& arguments,
                               const Location& at) {
  if (std::ranges::count(arguments, invalid, &Argument::node) > 0) return invalid;
  Match nearest;
  for (const Operator* op : graph_.overloads(name)) {
    Match found = match(*op, arguments, at);
    if (found.misfit) {
      if (!nearest.misfit || found.progress > nearest.progress) nearest = std::move(found);
      continue;
    }
    std::vector<NodeId> nodes;
    for (std::size_t i = 0; i < found.placed.size(); ++i) {
      const Argument* given = found.placed[i];
      nodes.push_back(given != nullptr
                          ? convert(given->node, found.wanted[i], given->syntax->location)
                          : fallback(op->parameters[i], at));
    }
    return graph_.call(*op, std::move(nodes), found.result, at);
  }
  return report(nearest.misfit.value());
}

NodeId Lowering::fallback(const Parameter& parameter, const Location& at) {
  const std::string_view text = parameter.fallback;
  if (text == "<random>") return random_key(at);
  if (text == "none") return graph_.none();
  if (parameter.type.is(Base::truth)) return graph_.truth(text == "true");
  if (const std::optional<Input> input = find_input(text)) return graph_.input(*input);
  double number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return graph_.constant(parameter.type.required(), Value::of(number));
}

NodeId Lowering::random_key(const Location& at) {
  const Type key_type{Base::random_key};
  NodeId key = graph_.constant(key_type, Value::of(mix_keys(binding_.key, binding_.samples++)));
  const auto mix_in = [&](NodeId other) {
    key = graph_.call("<mix keys>", {key, other}, key_type, at);
  };
  const InputSet supplied = binding_.self != nullptr
                                ? supplied_inputs(binding_.self->rule->kind, binding_.property)
                                : InputSet{Input::seed};
  for (const Input input : {Input::seed, Input::thing, Input::place}) {
    if (supplied.contains(input)) mix_in(graph_.input(input));
  }
  for (const LoopId loop : binding_.loops)
    mix_in(graph_.add({.form = Form::turn, .type = key_type, .loop = loop}));
  return key;
}

}  // namespace wayside
