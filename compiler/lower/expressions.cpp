#include <fmt/format.h>

#include <utility>

#include "compiler/lower/literals.hpp"
#include "compiler/lower/lowering.hpp"

namespace wayside {

NodeId Lowering::expression(const Syntax& syntax, const Scope& scope) {
  ++depth_;
  count_step(syntax.location);
  const NodeId node = by_tag(syntax, scope);
  --depth_;
  return node;
}

NodeId Lowering::by_tag(const Syntax& syntax, const Scope& scope) {
  switch (syntax.tag) {
    case Tag::number:
    case Tag::string:
    case Tag::colour:
    case Tag::keyword: return literal(syntax);
    case Tag::name: return name(syntax, scope);
    case Tag::member: return member(syntax, scope);
    case Tag::group: return expression(syntax.value(), scope);
    case Tag::list: return list(syntax, scope);
    case Tag::comprehension: return comprehension(syntax, syntax.children.data(), scope);
    case Tag::choice: return choice(syntax, scope);
    case Tag::binary: return binary(syntax, scope);
    case Tag::call: return call(syntax, scope, nullptr);
    case Tag::nested_rule: return nested_rule(syntax, scope);
    case Tag::unary:
      return call_operator(syntax.symbol().text(),
                           {argument(syntax.value(), expression(syntax.value(), scope))},
                           syntax.location);
    case Tag::index:
      return call_operator("[]",
                           {argument(syntax.base(), expression(syntax.base(), scope)),
                            argument(syntax.index(), apart(syntax.index(), scope))},
                           syntax.location);
    default: return invalid;
  }
}

/// In a property that holds a whole number, `random` gives whole numbers. It should not in a
/// condition, an index or an argument there, so those are lowered through this.
NodeId Lowering::apart(const Syntax& syntax, const Scope& scope) {
  const bool whole = std::exchange(binding_.whole, false);
  const NodeId node = expression(syntax, scope);
  binding_.whole = whole;
  return node;
}

NodeId Lowering::literal(const Syntax& syntax) try {
  if (syntax.tag == Tag::string) return graph_.text(read_string(syntax), syntax.location.source);
  if (syntax.tag == Tag::colour)
    return graph_.constant({Base::colour}, Value::of(read_colour(syntax)));
  if (syntax.tag == Tag::keyword)
    return syntax.text() == "none" ? graph_.none() : graph_.truth(syntax.text() == "true");
  const auto [number, dimension] = read_number(syntax);
  return graph_.constant({Base::number, dimension}, Value::of(number));
} catch (const Error& error) {
  return report(error.diagnostic);
}

NodeId Lowering::convert(NodeId value, const Type& wanted, const Location& at) {
  const Type given = graph_.type(value);
  const bool is_group = (wanted.is(Base::part) || wanted.is(Base::mesh)) && given.depth > 0;
  if (given.optional && (!wanted.optional || is_group))
    value = graph_.call("<present>", {value}, given.required(), at);
  if (!is_group) return value;
  const NodeId depth = graph_.constant({Base::number}, Value::of(given.depth));
  return graph_.call("<group>", {value, depth}, {wanted.base}, at);
}

NodeId Lowering::expect(const Argument& value, const Type& wanted, std::string_view what) {
  if (!fits(value.type, wanted)) return report(mismatch(value, wanted, what));
  return convert(value.node, wanted, value.syntax->location);
}

std::optional<Type> Lowering::common_type(const Arguments& values, std::string_view what) {
  Type common{Base::nothing};
  for (const Argument& value : values) {
    const std::optional<Type> joined = join(common, value.type);
    if (!joined) {
      report(clash(values.front(), value, common, what));
      return std::nullopt;
    }
    common = *joined;
  }
  return common.is_invalid() ? std::nullopt : std::optional(common);
}

NodeId Lowering::list(const Syntax& syntax, const Scope& scope) {
  Arguments items;
  for (const Syntax& item : syntax.children)
    items.push_back(argument(item, expression(item, scope)));
  const std::optional<Type> common = common_type(items, "the items of a list");
  if (!common) return invalid;
  std::vector<NodeId> nodes;
  for (const Argument& item : items)
    nodes.push_back(expect(item, common->required(), "an item of this list"));
  return graph_.call("<list>", std::move(nodes), common->list(), syntax.location);
}

/// Lowers the loop that the `for` at `clause` opens, with the clauses and the value after it.
NodeId Lowering::comprehension(const Syntax& syntax, const Syntax* clause, const Scope& scope) {
  const Syntax& source = clause->value();
  NodeId items = apart(source, scope);
  if (graph_.type(items).required() == Type{Base::range}) {
    items = call_operator("<count up>", {argument(source, items)}, source.location);
  } else if (items != invalid && graph_.type(items).depth == 0) {
    items = report(source.location,
                   fmt::format("`for` takes a list or a range of plain numbers, but this is {}",
                               describe(graph_.type(items))));
  }
  items = convert(items, graph_.type(items).required(), source.location);

  const LoopId loop = graph_.new_loop();
  const NodeId item =
      items == invalid
          ? invalid
          : graph_.add({.form = Form::item, .type = graph_.type(items).item(), .loop = loop});
  const Scope inside = with_local(scope, clause->name().text(), item);
  binding_.loops.push_back(loop);
  ++depth_;
  NodeId filter = graph_.truth(true);
  for (++clause; clause->tag == Tag::if_clause; ++clause) {
    filter = graph_.choice(filter, condition(clause->condition(), inside), graph_.truth(false),
                           {Base::truth}, clause->location);
  }
  const bool is_innermost = clause->tag != Tag::for_clause;
  NodeId body = is_innermost ? expression(*clause, inside) : comprehension(syntax, clause, inside);
  body = convert(body, graph_.type(body).required(), clause->location);
  --depth_;
  binding_.loops.pop_back();

  const Type type = graph_.type(body);
  const NodeId bodies = graph_.add({.form = Form::loop,
                                    .type = type.list(),
                                    .arguments = {items, filter, body},
                                    .loop = loop,
                                    .location = syntax.location});
  return is_innermost ? bodies : graph_.call("flatten", {bodies}, type, syntax.location);
}

NodeId Lowering::condition(const Syntax& syntax, const Scope& scope) {
  return expect(argument(syntax, apart(syntax, scope)), {Base::truth}, "a condition");
}

NodeId Lowering::choice(const Syntax& syntax, const Scope& scope) {
  const NodeId holds = condition(syntax.condition(), scope);
  const Arguments branches = {argument(syntax.if_true(), expression(syntax.if_true(), scope)),
                              argument(syntax.if_false(), expression(syntax.if_false(), scope))};
  const std::optional<Type> common = common_type(branches, "`then` and `else`");
  if (!common) return invalid;
  const NodeId then = convert(branches[0].node, *common, syntax.if_true().location);
  return graph_.choice(holds, then, convert(branches[1].node, *common, syntax.if_false().location),
                       *common, syntax.location);
}

NodeId Lowering::binary(const Syntax& syntax, const Scope& scope) {
  const std::string_view symbol = syntax.symbol().text();
  if (symbol == "|>") return call(syntax.right(), scope, &syntax.left());
  if (symbol == "and" || symbol == "or") {
    const NodeId left = condition(syntax.left(), scope);
    const NodeId right = condition(syntax.right(), scope);
    return symbol == "and"
               ? graph_.choice(left, right, graph_.truth(false), {Base::truth}, syntax.location)
               : graph_.choice(left, graph_.truth(true), right, {Base::truth}, syntax.location);
  }
  const Arguments sides = {argument(syntax.left(), expression(syntax.left(), scope)),
                           argument(syntax.right(), expression(syntax.right(), scope))};
  if (symbol != "==" && symbol != "!=") return call_operator(symbol, sides, syntax.location);
  const NodeId equal = equality(syntax, sides);
  return symbol == "==" ? equal : graph_.call("not", {equal}, {Base::truth}, syntax.location);
}

NodeId Lowering::equality(const Syntax& syntax, const Arguments& sides) {
  for (const std::size_t side : {0U, 1U}) {
    if (sides[side].type.is_none())
      return graph_.call("<is none>", {sides[1 - side].node}, {Base::truth}, syntax.location);
  }
  return call_operator("==", sides, syntax.location);
}

}  // namespace wayside
