#include "compiler/lower/graph_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/geometry/random.hpp"

namespace wayside {
namespace {

constexpr int height_limit = 1000;  // a kernel recurses this deep
constexpr std::size_t usual_nodes = 4096;

/// A folded node is still known by the call that it was.
std::pair<Form, Key> head_as_written(const Node& node) {
  if (node.op != nullptr) return {Form::call, std::bit_cast<Key>(node.op)};
  return {node.form, std::bit_cast<Key>(node.value)};
}

const std::vector<NodeId>& arguments_as_written(const Node& node) {
  return node.form == Form::constant ? node.folded : node.arguments;
}

}  // namespace

std::size_t GraphBuilder::Hash::operator()(const Node& node) const {
  const auto [form, head] = head_as_written(node);
  // A sum of products is quick, and one mix at the end spreads it.
  constexpr Key prime = 0x100000001b3;
  Key sum = static_cast<Key>(form) + prime * (static_cast<Key>(node.input) + prime * node.loop);
  for (const NodeId argument : arguments_as_written(node)) sum = sum * prime + argument;
  return mix_keys(head, sum);
}

bool GraphBuilder::Alike::operator()(NodeId id, const Node& node) const {
  const Node& known = (*nodes)[id];
  return head_as_written(known) == head_as_written(node) && known.type == node.type &&
         known.input == node.input && known.loop == node.loop &&
         arguments_as_written(known) == arguments_as_written(node);
}

GraphBuilder::GraphBuilder(Program& program, const Operators& operators)
    : program_(program),
      operators_(operators),
      shared_(2 * usual_nodes, {&program.nodes}, {&program.nodes}) {
  for (const Operator& op : operators) by_name_.emplace(op.name, &op);

  program.nodes.reserve(usual_nodes);
  add({});
}

std::vector<const Operator*> GraphBuilder::overloads(std::string_view name) const {
  std::vector<const Operator*> found;
  for (auto [next, end] = by_name_.equal_range(name); next != end; ++next)
    found.push_back(next->second);
  std::ranges::sort(found);  // as declared
  return found;
}

NodeId GraphBuilder::constant(const Type& type, Value value) {
  return add({.type = type, .value = value});
}

NodeId GraphBuilder::text(std::string_view text, const Source* source, Base base) {
  auto found = texts_.find({text, source});
  if (found == texts_.end()) {
    const auto letters = program_.constants.array<char>(text.size());
    std::ranges::copy(text, letters.begin());
    const Text* kept = program_.constants.make(Text{{letters.data(), letters.size()}, source});
    found = texts_.emplace(std::pair(kept->text, source), kept).first;
  }
  return constant({base}, Value::of(found->second));
}

NodeId GraphBuilder::input(Input input) {
  return add({.form = Form::input,
              .type = parse_type(declaration_of(input).type).value(),
              .input = input,
              .inputs = {input}});
}

NodeId GraphBuilder::call(const Operator& op, std::vector<NodeId> arguments, const Type& type,
                          const Location& at) {
  return add({.form = Form::call,
              .type = type,
              .arguments = std::move(arguments),
              .op = &op,
              .location = at});
}

NodeId GraphBuilder::call(std::string_view name, std::vector<NodeId> arguments, const Type& type,
                          const Location& at) {
  return call(*by_name_.find(name)->second, std::move(arguments), type, at);
}

NodeId GraphBuilder::choice(NodeId condition, NodeId then, NodeId otherwise, const Type& type,
                            const Location& at) {
  if (condition == invalid || then == invalid || otherwise == invalid) return invalid;
  if ((*this)[condition].form == Form::constant) {
    return widen((*this)[condition].value.as<bool>() ? then : otherwise, type);
  }
  return add({.form = Form::choice,
              .type = type,
              .arguments = {condition, then, otherwise},
              .location = at});
}

NodeId GraphBuilder::widen(NodeId id, const Type& type) {
  if (id == invalid || this->type(id) == type) return id;
  return call("<as>", {id}, type, (*this)[id].location);
}

NodeId GraphBuilder::add(Node node) {
  if (std::ranges::count(node.arguments, invalid) > 0) return invalid;
  const auto id = static_cast<NodeId>(program_.nodes.size());
  if (const auto twin = shared_.find(node); twin != shared_.end()) return *twin;

  find_dependencies(node);
  if (node.form == Form::call) fold(node, id);
  int height = 0;
  for (const NodeId argument : node.arguments) height = std::max(height, heights_[argument] + 1);
  if (height > height_limit) {
    throw Error(node.location, fmt::format("this value is more than {} steps deep", height_limit));
  }
  heights_.push_back(height);
  program_.nodes.push_back(std::move(node));
  shared_.insert(id);
  return id;
}

void GraphBuilder::find_dependencies(Node& node) const {
  if (node.form == Form::item || node.form == Form::turn) node.loops = {node.loop};
  for (const NodeId id : node.arguments) {
    const Node& argument = (*this)[id];
    node.inputs |= argument.inputs;
    node.loops.insert(node.loops.end(), argument.loops.begin(), argument.loops.end());
  }
  if (node.form == Form::loop) std::erase(node.loops, node.loop);
  std::ranges::sort(node.loops);
  node.loops.erase(std::unique(node.loops.begin(), node.loops.end()), node.loops.end());
}

void GraphBuilder::fold(Node& node, NodeId id) {
  std::vector<Column> columns;
  for (const NodeId argument : node.arguments) {
    if (const Diagnostic* error = certain_error(argument)) errors_.emplace(id, *error);
    if ((*this)[argument].form == Form::constant)
      columns.push_back(Column::uniform(&(*this)[argument].value));
  }
  if (columns.size() < node.arguments.size() || node.op->needs_build) return;
  try {
    Workspace workspace{program_.constants};
    Value value = Value::none();
    node.op->run(workspace, columns, {&value, 1});
    node = {.type = node.type, .value = value, .op = node.op, .folded = std::move(node.arguments)};
  } catch (const Error& error) {
    // It may be in a branch that is never taken.
    errors_.emplace(id, Diagnostic{node.location, error.what()});
  }
}

const Diagnostic* GraphBuilder::certain_error(NodeId id) const {
  const auto found = errors_.find(id);
  return found == errors_.end() ? nullptr : &found->second;
}

}  // namespace wayside
