#include "runtime/schema/input.hpp"

#include <algorithm>

namespace wayside {

std::optional<Input> find_input(std::string_view name) {
  const auto* found = std::ranges::find(input_declarations, name, &InputDeclaration::name);
  if (found == input_declarations.end()) return std::nullopt;
  return static_cast<Input>(found - input_declarations.begin());
}

namespace {

constexpr InputSet way = fields_of("way");
constexpr InputSet span = fields_of("span");

}  // namespace

InputSet supplied_inputs(Kind kind, std::string_view property) {
  const InputSet once = set_of(Input::seed);
  const InputSet each_thing = once | set_of(Input::thing);
  const InputSet each_place = each_thing | set_of(Input::place);

  switch (kind) {
    case Kind::terrain:
      if (property != "height") return once;
      return once | set_of(Input::ground_east) | set_of(Input::ground_north);
    case Kind::material:
      return property == "shade" || property == "relief" ? once | fields_of("texel") : once;
    case Kind::road:
      if (property == "bridge" || property == "junction_bridge") return each_place | way | span;
      if (property == "along") return each_place | way | fields_of("stretch");
      if (property == "at_junctions") return each_place | way | fields_of("arm");
      return each_thing | way;
    case Kind::marking: return each_thing | way;
    case Kind::bridge: return property.starts_with("specimen_") ? once : each_place | way | span;
    case Kind::mask: return property == "amount" ? each_thing | fields_of("petal") : each_thing;
    case Kind::whorl:
    case Kind::leaves:
    case Kind::spike:
    case Kind::umbel:
    case Kind::flower:
    case Kind::core:
    case Kind::stem: return each_thing;
    case Kind::scatter:
      if (property != "density" && property != "scale") return once;
      return once | set_of(Input::place) | fields_of("ground");
    default: return once;
  }
}

}  // namespace wayside
