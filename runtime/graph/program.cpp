#include "runtime/graph/program.hpp"

#include <algorithm>
#include <stdexcept>

namespace wayside {

const Property& Rule::property(std::string_view name) const {
  for (const std::vector<Property>* list : {&hidden, &properties}) {
    const auto found = std::ranges::find(*list, name, &Property::name);
    if (found != list->end()) return *found;
  }
  throw std::logic_error("undeclared property " + std::string(name));
}

const Location& Rule::location_of(std::string_view name) const {
  const Location& set_at = property(name).location;
  return set_at.source->shipped ? location : set_at;
}

}  // namespace wayside
