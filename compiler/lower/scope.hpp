#pragma once

#include <tsl/robin_map.h>

#include <algorithm>
#include <bit>

#include "compiler/lower/modules.hpp"
#include "compiler/lower/seniority.hpp"
#include "runtime/geometry/random.hpp"
#include "runtime/graph/program.hpp"

namespace wayside {

struct Layer;

struct AddressHash {
  std::size_t operator()(const void* address) const {
    return mix_keys(0, std::bit_cast<Key>(address));
  }
};

/// The node of each piece of syntax that has been lowered.
using Finished = tsl::robin_map<const Syntax*, NodeId, AddressHash>;

/// A rule being specialised. Inherited expressions are lowered again for it, so that they see the
/// properties that it overrides (late binding).
struct Instance {
  Rule* rule;
  const Layer* top;
  const Instance* creator;  ///< The rule in whose property it is written, if it has no name.
  Finished finished = {};
};

/// A function's parameter or a loop's variable.
struct Local {
  std::string_view name;
  NodeId node;
  const Local* previous;
};

/// Where an expression is written, and for which rule it is being read.
struct Scope {
  const Module* module = nullptr;
  Instance* self = nullptr;
  const Layer* layer = nullptr;
  const Local* locals = nullptr;
};

/// A `param`, and the body that it is in.
struct Declaration {
  const Syntax* param;
  const Layer* layer;
  const Layer* setter = layer;  ///< The most derived layer that gives it a value.
  Generation generation = 0;

  [[nodiscard]] std::string_view name() const { return param->name().text(); }
};

/// One `{ }` in a chain of inheritance. Children share their parents' layers.
struct Layer {
  const Syntax* body = nullptr;
  const Layer* parent = nullptr;
  bool is_kind = false;  ///< It declares properties that the runtime reads.
  Scope around;
  Instance* owner = nullptr;  ///< The rule that ends with this layer.
  Names values;               ///< The expressions that it gives to properties.
  Names lets;
  Names functions;
  std::map<std::string_view, Declaration> declarations;  ///< With those that it inherits.
  std::vector<Declaration> hidden;  ///< Built-in ones whose names a user's `param` has taken.

  /// This layer's entry for a property that it or an ancestor declares.
  [[nodiscard]] const Declaration& own(const Declaration& inherited) const {
    const auto found = std::ranges::find(hidden, inherited.param, &Declaration::param);
    return found != hidden.end() ? *found : declarations.at(inherited.name());
  }

  /// Whether a `param` or a `let` here has the name of a newer built-in property.
  [[nodiscard]] bool shadows(std::string_view name) const {
    if (std::ranges::count(hidden, name, &Declaration::name) > 0) return true;
    return lets.contains(name) && declarations.contains(name) &&
           declarations.at(name).generation > 0;
  }

  [[nodiscard]] Scope scope_for(Instance& self) const { return {around.module, &self, this}; }
};

/// A `param`, `let`, `fn` or rule, and where it is.
struct Named {
  std::string_view name;
  const Syntax* item;
  const Module* module;
  const Instance* self = nullptr;  ///< For a `param`: the rule that has it.
};

/// The functions, or else the values, that can be named in a scope, except its locals. If a name is
/// listed twice, the first entry shadows the second.
std::vector<Named> named_in(const Scope& scope, const Modules& modules, bool functions);

}  // namespace wayside
