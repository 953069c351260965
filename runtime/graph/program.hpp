#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "runtime/graph/operator.hpp"

namespace wayside {

using NodeId = std::uint32_t;
using LoopId = std::uint32_t;

enum class Form : std::uint8_t {
  constant,  ///< `value`
  input,     ///< `input`, which the runtime supplies
  call,      ///< `op` of the arguments
  choice,    ///< Arguments: condition, then, else. Each branch sees only its own rows.
  loop,      ///< Arguments: list, filter, body. Gives the list of bodies.
  item,      ///< The current item of `loop`
  turn,      ///< How many items of `loop` came before it
  property,  ///< The property named by `value`, of the rule that the argument gives
};

/// A step of the evaluation graph. Its arguments always come before it.
struct Node {
  Form form = Form::constant;
  Type type;
  std::vector<NodeId> arguments = {};
  Value value = Value::none();
  Input input = Input::seed;
  const Operator* op = nullptr;
  LoopId loop = 0;
  Location location = {};

  std::vector<NodeId> folded = {};  ///< Of a constant that `op` gave: the arguments that it had.

  // What its value depends on, directly or not.
  InputSet inputs = {};
  std::vector<LoopId> loops = {};
};

struct Property {
  std::string name;
  NodeId node = 0;
  Location location;  ///< Of the expression that gave it its value.
};

/// A rule with inheritance resolved: a node for each property.
struct Rule {
  Kind kind = Kind::world;
  std::string name;      ///< For a rule with none, that of its nearest named parent, or its kind.
  std::string identity;  ///< Seeds its random numbers.
  Location location;
  std::vector<Property> properties = {};
  std::vector<Property> hidden = {};  ///< Built-in ones whose names the user's `param`s have taken.
  /// For a network or a town: the road rules in scope where it is written.
  std::map<std::string, const Rule*, std::less<>> presets = {};

  [[nodiscard]] bool is_named() const { return identity == name; }

  /// It must have the property. A built-in one is found even if it is hidden.
  [[nodiscard]] const Property& property(std::string_view name) const;
  /// Whether a file of the user's gives a property its value.
  [[nodiscard]] bool sets(std::string_view name) const {
    return !property(name).location.source->shipped;
  }
  /// Where the user set a property, or else where the rule is.
  [[nodiscard]] const Location& location_of(std::string_view name) const;
};

/// Compiled rules. Values point into it, so it stays where it is made.
struct Program {
  std::vector<Node> nodes;
  std::deque<Rule> rules;
  std::vector<const Rule*> declared;  ///< The named rules of the file that was compiled.
  const Rule* requested = nullptr;    ///< The rule asked for by name, wherever it is declared.
  /// A terrain and a road with nothing set, if there is a bridge to show alone.
  std::map<Kind, const Rule*> plain;
  const Source* source = nullptr;
  Arena constants;
};

}  // namespace wayside
