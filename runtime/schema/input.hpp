#pragma once

#include <optional>
#include <string_view>

#include "runtime/schema/kind.hpp"

namespace wayside {

/// What the runtime gives a kernel: the random keys, and the fields of each context.
enum class Input : std::uint8_t {
  seed,
  thing,  ///< Which road or flower is being made.
  place,  ///< Which span, stretch, arm or scatter spot.
  ground_east,
  ground_north,
  ground_height,
  ground_slope,
  ground_road_distance,
  way_lanes,
  way_one_way,
  span_path,
  span_length,
  span_width,
  span_road,
  span_clearance,
  span_turn,
  span_straight,
  span_ends,
  span_edges,
  span_over_road,
  span_paving,
  stretch_path,
  stretch_length,
  stretch_width,
  arm_path,
  arm_width,
  arm_count,
  arm_gives_way,
  petal_u,
  petal_v,
  texel_u,
  texel_v,
};

struct InputDeclaration {
  std::string_view name;
  std::string_view type;
  std::string_view doc;
};

/// In the order of `Input`.
inline constexpr std::array<InputDeclaration, 32> input_declarations = {{
    {"<seed>", "<key>", ""},
    {"<thing>", "<key>", ""},
    {"<place>", "<key>", ""},
    {"ground.east", "length", "Distance east of the map's origin."},
    {"ground.north", "length", "Distance north of the map's origin."},
    {"ground.height", "length", "Height of the shaped terrain."},
    {"ground.slope", "angle", "Steepness of the shaped terrain."},
    {"ground.road_distance", "length", "Distance to the nearest paved edge."},
    {"way.lanes", "whole", "The lanes that a map gives the road; 0 if it gives none."},
    {"way.one_way", "truth", "Whether a map says that the road is one-way."},
    {"span.path", "path", "The deck's centre line, level with the lowest of its paving."},
    {"span.length", "length", "Length of that line."},
    {"span.width", "length", "Width of the paving and its sidewalks."},
    {"span.road", "road", "The road that the bridge carries."},
    {"span.clearance", "length", "Greatest height above the ground."},
    {"span.turn", "angle", "Sum of the unsigned changes of heading."},
    {"span.straight", "path", "The straight middle."},
    {"span.ends", "[path]", "The curved rest: no path, one or two."},
    {"span.edges", "[path]", "The open edges of the deck, each with the deck on its left."},
    {"span.over_road", "truth", "Whether another road passes under it."},
    {"span.paving", "part", "The deck's paving, sidewalks and markings."},
    {"stretch.path", "path", "The centre line of a road between junctions and bridges."},
    {"stretch.length", "length", "Length of that line."},
    {"stretch.width", "length", "Width of the paving."},
    {"arm.path", "path", "The last metres of the centre line, running towards the junction."},
    {"arm.width", "length", "Width of the paving."},
    {"arm.count", "whole", "How many arms the junction has."},
    {"arm.gives_way", "truth", "Whether traffic from this arm has to stop."},
    {"petal.u", "number", "0 to 1 across the petal."},
    {"petal.v", "number", "0 at the petal's base, 1 at its tip."},
    {"texel.u", "number", "0 to 1 across one tile of a material."},
    {"texel.v", "number", "0 to 1 along one tile of a material."},
}};

/// One bit for each input.
using InputSet = std::uint64_t;

constexpr InputSet set_of(Input input) { return InputSet{1} << static_cast<unsigned>(input); }

constexpr const InputDeclaration& declaration_of(Input input) {
  return input_declarations[static_cast<std::size_t>(input)];
}

std::optional<Input> find_input(std::string_view name);

/// The fields of a context such as `span`; empty if there is no such context.
constexpr InputSet fields_of(std::string_view context) {
  InputSet fields = 0;
  for (std::size_t i = 0; i < input_declarations.size(); ++i) {
    const std::string_view name = input_declarations[i].name;
    if (name.substr(0, name.find('.')) == context) fields |= set_of(static_cast<Input>(i));
  }
  return fields;
}

/// The inputs that the runtime supplies when it evaluates a property.
InputSet supplied_inputs(Kind kind, std::string_view property);

}  // namespace wayside
