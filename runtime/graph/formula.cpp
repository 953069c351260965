#include "runtime/graph/formula.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace wayside {

RuleHandle::RuleHandle(const Rule& rule, KindSet kinds) : rule_(&rule) {
  if (kinds.contains(rule.kind)) return;
  throw std::logic_error(fmt::format("the {} `{}` is used as {}", name_of(rule.kind), rule.name,
                                     describe({.base = Base::rule, .kinds = kinds})));
}

}  // namespace wayside
