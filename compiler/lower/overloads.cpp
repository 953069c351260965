#include "compiler/lower/overloads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/lower/literals.hpp"

namespace wayside {
namespace {

constexpr int power_limit = 16;

bool is_generic(const Type& type) { return type.base >= Base::any; }

bool is_symbol(std::string_view name) { return name[0] < 'a' || name == "not"; }

/// What a generic parameter's variable must be for an argument of this type.
std::optional<Type> solve(const Type& parameter, const Type& given) {
  if (given.depth < parameter.depth || given.is_none()) return std::nullopt;
  Type inner = given.required();
  inner.depth -= parameter.depth;
  if (parameter.base == Base::any) return inner;
  if (inner.is(Base::nothing)) return Type{Base::number};
  if (!inner.is(parameter.base == Base::any_range ? Base::range : Base::number))
    return std::nullopt;
  return Type{Base::number, inner.dimension};
}

Type substitute(const Type& type, const Type& variable) {
  if (!is_generic(type)) return type;
  Type filled = variable;
  if (type.base == Base::any_range) filled.base = Base::range;
  filled.depth += type.depth;
  filled.optional = type.optional;
  return filled;
}

/// Products, quotients and roots take any units, and make new ones.
std::optional<Diagnostic> derive_units(std::string_view name, Match& found, const Location& call) {
  const Dimension a = found.wanted[0].dimension;
  Dimension& result = found.result.dimension;
  if (name == "sqrt") {
    result = {a.length / 2, a.angle / 2};
    if (a.length % 2 == 0 && a.angle % 2 == 0) return std::nullopt;
    return Diagnostic{call, fmt::format("{} has no square root", describe(found.wanted[0]))};
  }
  const Dimension b = found.wanted[1].dimension;
  const int sign = name == "*" ? 1 : -1;
  result = {a.length + sign * b.length, a.angle + sign * b.angle};
  if (std::max(std::abs(result.length), std::abs(result.angle)) <= power_limit) return std::nullopt;
  return Diagnostic{call, fmt::format("this raises a unit past the power of {}", power_limit)};
}

/// The one type that all generic parameters stand for.
Type solve_all(const Signature& signature, Match& found) {
  std::optional<Type> variable;
  const Argument* first = nullptr;
  for (std::size_t i = 0; i < found.placed.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const Argument* given = found.placed[i];
    if (given == nullptr || !is_generic(parameter.type)) continue;
    const std::optional<Type> solved = solve(parameter.type, given->type);
    if (!solved)
      return variable.value_or(parameter.type.base == Base::any ? Type{Base::any}
                                                                : Type{Base::number});
    const std::optional<Type> joined = variable ? join(*variable, *solved) : solved;
    if (!joined || joined->depth < solved->depth || (variable && joined->depth < variable->depth)) {
      found.progress += 2;
      const char* what = is_symbol(signature.name) ? "two sides" : "arguments";
      found.misfit =
          clash(*first, *given, first->type, fmt::format("the {} of `{}`", what, signature.name));
      return {};
    }
    variable = joined;
    if (first == nullptr) first = given;
  }
  return variable.value_or(Type{Base::number});
}

std::optional<Diagnostic> check_types(const Signature& signature, Match& found,
                                      const Location& call) {
  const bool makes_units =
      signature.name == "*" || signature.name == "/" || signature.name == "sqrt";
  const Type variable = solve_all(signature, found);
  if (found.misfit) return found.misfit;
  for (std::size_t i = 0; i < found.placed.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const Argument* given = found.placed[i];
    Type& wanted = found.wanted.emplace_back(substitute(parameter.type, variable));
    if (given == nullptr) {
      if (!parameter.fallback.empty()) continue;
      return Diagnostic{call, fmt::format("`{}` needs `{}`: {}", signature.name, parameter.name,
                                          describe(wanted))};
    }
    if (makes_units) wanted.dimension = given->type.dimension;
    if (!fits(given->type, wanted)) {
      if (given->type.base == wanted.base) ++found.progress;
      return mismatch(*given, wanted,
                      is_symbol(signature.name)
                          ? fmt::format("this side of `{}`", signature.name)
                          : fmt::format("`{}` of `{}`", parameter.name, signature.name));
    }
    found.progress += 2;
  }
  found.result = substitute(signature.result, variable);
  return makes_units ? derive_units(signature.name, found, call) : std::nullopt;
}

}  // namespace

Placing place_arguments(std::string_view callee, const std::vector<std::string_view>& parameters,
                        const Arguments& arguments) {
  std::vector<const Argument*> placed(parameters.size());
  std::size_t next = 0;
  for (const Argument& argument : arguments) {
    std::size_t slot = 0;
    if (argument.name == nullptr) {
      slot = next++;
    } else {
      slot = static_cast<std::size_t>(std::ranges::find(parameters, argument.name->text()) -
                                      parameters.begin());
    }
    if (slot < placed.size() && placed[slot] == nullptr) {
      placed[slot] = &argument;
      continue;
    }
    const Location& at = (argument.name != nullptr ? argument.name : argument.syntax)->location;
    const auto refuse = [&](std::string message, std::string hint) {
      return Placing{{}, Diagnostic{at, std::move(message), std::move(hint)}};
    };
    if (slot < placed.size())
      return refuse(fmt::format("`{}` is given twice", parameters[slot]), "");
    const std::string takes = parameters.empty()
                                  ? "it takes none"
                                  : fmt::format("it takes {}", fmt::join(parameters, ", "));
    if (argument.name == nullptr)
      return refuse(fmt::format("`{}` has too many arguments", callee), takes);
    const std::string hint = suggest(at.text(), {parameters.begin(), parameters.end()});
    return refuse(fmt::format("`{}` has no parameter `{}`", callee, at.text()),
                  hint.empty() ? takes : hint);
  }
  return {placed};
}

Match match(const Signature& signature, const Arguments& arguments, const Location& call) {
  std::vector<std::string_view> names;
  for (const Parameter& parameter : signature.parameters) {
    if (!parameter.is_hidden()) names.push_back(parameter.name);
  }
  Placing placing = place_arguments(signature.name, names, arguments);
  Match found{std::move(placing.arguments), {}, {}, std::move(placing.misfit)};
  if (found.misfit) return found;
  found.placed.resize(signature.parameters.size());
  ++found.progress;
  found.misfit = check_types(signature, found, call);
  return found;
}

bool takes_first(const Signature& signature, const Type& type) {
  const Type& parameter = signature.parameters.front().type;
  return is_generic(parameter) ? solve(parameter, type).has_value() : fits(type, parameter);
}

Diagnostic mismatch(const Argument& value, const Type& wanted, std::string_view what) {
  std::string hint = unit_hint(*value.syntax, value.type, wanted);
  if (wanted.base == Base::part && value.type.base == Base::mesh) {
    hint = "give it a role and a material, as in `|> part(\"structure\", Concrete)`";
  } else if (wanted.base == Base::rule && value.syntax->tag == Tag::string) {
    hint = "write the rule's name without quotes";
  } else if (wanted == Type{Base::number} && value.type == Type{Base::number, {0, 1}}) {
    hint = "a slope is its rise over its run, as in `100%` or `tan(45deg)`";
  } else if (fits(value.type, wanted.item()) && wanted.depth > 0) {
    hint = "put it in `[ ]`";
  }
  return {
      value.syntax->location,
      fmt::format("{} must be {}, but this is {}", what, describe(wanted), describe(value.type)),
      hint};
}

Diagnostic clash(const Argument& first, const Argument& other, const Type& so_far,
                 std::string_view what) {
  const std::string first_hint = unit_hint(*first.syntax, so_far, other.type);
  const Argument& culprit = first_hint.empty() ? other : first;
  return {culprit.syntax->location,
          fmt::format("{} must be alike, but are {} and {}", what, describe(so_far),
                      describe(other.type)),
          first_hint.empty() ? unit_hint(*other.syntax, other.type, so_far) : first_hint};
}

}  // namespace wayside
