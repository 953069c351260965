#pragma once

#include <tsl/robin_set.h>

#include <unordered_map>

#include "runtime/graph/program.hpp"

namespace wayside {

/// Adds nodes to a program. It shares equal ones and folds those that need nothing from a build.
class GraphBuilder {
 public:
  GraphBuilder(Program& program, const Operators& operators);

  /// The node for an expression with a mistake in it.
  static constexpr NodeId invalid = 0;

  const Node& operator[](NodeId id) const { return program_.nodes[id]; }
  [[nodiscard]] Type type(NodeId id) const { return program_.nodes[id].type; }
  [[nodiscard]] std::vector<const Operator*> overloads(std::string_view name) const;
  [[nodiscard]] const Operators& operators() const { return operators_; }

  NodeId constant(const Type& type, Value value);
  NodeId none() { return constant({.base = Base::nothing, .optional = true}, Value::none()); }
  NodeId truth(bool value) { return constant({Base::truth}, Value::of(value)); }
  NodeId text(std::string_view text, const Source* source, Base base = Base::text);
  NodeId input(Input input);
  NodeId call(const Operator& op, std::vector<NodeId> arguments, const Type& type,
              const Location& at);
  /// For an operator that has no overloads.
  NodeId call(std::string_view name, std::vector<NodeId> arguments, const Type& type,
              const Location& at);
  NodeId choice(NodeId condition, NodeId then, NodeId otherwise, const Type& type,
                const Location& at);
  /// The same value under a type that holds more, so that no mistake hides behind a constant.
  NodeId widen(NodeId id, const Type& type);
  NodeId add(Node node);

  LoopId new_loop() { return ++loops_; }

  /// The mistake that evaluating a node is sure to meet, if folding found one.
  [[nodiscard]] const Diagnostic* certain_error(NodeId id) const;

 private:
  /// These two take nodes and their numbers. Nodes that are alike are sure to have equal values.
  struct Hash {
    std::size_t operator()(const Node& node) const;
    std::size_t operator()(NodeId id) const { return (*this)((*nodes)[id]); }

    const std::vector<Node>* nodes;
  };
  struct Alike {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name

    bool operator()(NodeId id, const Node& node) const;
    bool operator()(NodeId a, NodeId b) const { return a == b; }

    const std::vector<Node>* nodes;
  };

  void find_dependencies(Node& node) const;
  void fold(Node& node, NodeId id);

  Program& program_;
  const Operators& operators_;
  std::unordered_multimap<std::string_view, const Operator*> by_name_;
  /// Small, since a large library outgrows the processor's cache: only numbers, and their hashes.
  tsl::robin_set<NodeId, Hash, Alike, std::allocator<NodeId>, true> shared_;
  std::map<std::pair<std::string_view, const Source*>, const Text*> texts_;
  std::unordered_map<NodeId, Diagnostic> errors_;
  std::vector<int> heights_;
  LoopId loops_ = 0;
};

}  // namespace wayside
