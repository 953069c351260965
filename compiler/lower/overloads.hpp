#pragma once

// Fits the arguments of a call to a signature, and words what does not fit.

#include "compiler/syntax/tree.hpp"
#include "runtime/graph/program.hpp"

namespace wayside {

struct Argument {
  const Syntax* syntax;
  const Syntax* name;  ///< Absent if it is given by position.
  NodeId node;
  Type type;
};

using Arguments = std::vector<Argument>;

struct Placing {
  std::vector<const Argument*> arguments;  ///< For each parameter, its argument if it has one.
  std::optional<Diagnostic> misfit = {};   ///< About an argument that has no place.
};

Placing place_arguments(std::string_view callee, const std::vector<std::string_view>& parameters,
                        const Arguments& arguments);

struct Match {
  std::vector<const Argument*> placed;
  std::vector<Type> wanted;  ///< For each parameter, with `<any>` and its like filled in.
  Type result;
  std::optional<Diagnostic> misfit;
  int progress = 0;  ///< Of several that do not fit, the one that got furthest is reported.
};

Match match(const Signature& signature, const Arguments& arguments, const Location& call);

bool takes_first(const Signature& signature, const Type& type);

/// "`width` must be a length, but this is a plain number", with a fix if one is plain.
Diagnostic mismatch(const Argument& value, const Type& wanted, std::string_view what);

/// For values that must be of one type, and are not.
Diagnostic clash(const Argument& first, const Argument& other, const Type& so_far,
                 std::string_view what);

}  // namespace wayside
