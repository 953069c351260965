#include "compiler/lower/seniority.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace wayside {
namespace {

/// The properties that one release gave to a kind or a shipped rule.
struct Row {
  Generation generation;
  std::string_view owner;
  std::string_view words;
};

/// Each release adds rows for its new names, and changes no earlier row.
constexpr auto released = std::to_array<Row>({
    {0, "StoneViaduct", "bay material"},
    {0, "Truss", "bay height material"},
    {0, "Suspension", "height spacing material"},
    {0, "CableStayed", "pylons cables material"},
    {0, "Trestle", "bay tier material"},
    {0, "Overpass", "bay material"},
    {0, "Rural", "rail_drop"},
    {0, "Arch", "arches pillar_frequency thickness crown spring deck material masonry rails"},
    {0, "Causeway", "bay material start middle end kit_width"},
    {0, "Platform", "material"},
    {0, "whorl",
     "petals segments length width outline convexity depth depth_curve reach_curve tip_factor "
     "ruffle ruffles twist fused tilt turn lift spread variation spiral inner_size inner_tilt "
     "palette masks resolution shading"},
    {0, "flower", "whorls bloom core stem cluster lods material"},
    {0, "core", "radius height florets colour rim_colour"},
    {0, "stem", "height radius bend nod colour leaves"},
    {0, "leaves", "between"},
    {0, "spike", "heads ring share stalk angle tip_size one_sided"},
    {0, "umbel", "rays ray_length angle heads stalk"},
    {0, "mask", "amount image"},
    {0, "scatter", "species weights spacing density clump cover scale variants"},
    {0, "road",
     "lanes lane_width shoulder median width crown section sidewalk kerb verge one_way "
     "drive_on priority kerb_radius max_grade max_cut max_fill smoothing banking cut_slope "
     "fill_slope bridge_above bridge junction_bridge deck_depth headroom surface roadbed "
     "retaining_wall sidewalk_surface kerb_surface median_surface underside paint markings "
     "stop_lines crosswalks along at_junctions"},
    {0, "marking", "offsets width dash gap double material"},
    {0, "route", "points preset id curve heights width layer find_path bridge_cost"},
    {0, "network", "source crs classes drive_on heights preset"},
    {0, "bridge", "parts damage damage_at built specimen_length specimen_depth"},
    {0, "streets",
     "area tiers grids radials follow follow_reach terrain_scale avoid water_level max_slope "
     "edits approach show_field"},
    {0, "tier", "preset spacing max_length"},
    {0, "grid", "center size angle falloff influence"},
    {0, "radial", "center radius falloff influence"},
    {0, "world", "terrain roads scatter"},
    {0, "terrain",
     "source tiles tile_columns size origin range bits big_endian flipped samples height_unit "
     "crs corner crop margin area height cell mesh tolerance detail material grass dry_grass "
     "rock"},
    {0, "material",
     "colour roughness metallic glow double_sided texture normal tile shade relief resolution"},
    {0, "Throat", "reach"},
    {0, "Veins", "lines"},
    {0, "Mapped", "usual_lanes usual_one_way_lanes"},
    {0, "<presets>", "Highway Rural Avenue Street Cobbled DirtTrack"},
});

constexpr Generation unreleased = std::numeric_limits<Generation>::max();

bool has_word(std::string_view words, std::string_view word) {
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = words.find(' ', start);
    if (words.substr(start, end - start) == word) return true;
  }
  return false;
}

}  // namespace

Generation generation_of_property(std::string_view owner, std::string_view name) {
  const auto* row = std::ranges::find_if(released, [&](const Row& names) {
    return names.owner == owner && has_word(names.words, name);
  });
  return row != released.end() ? row->generation : unreleased;
}

Generation generation_of_kind(std::string_view name) {
  const auto* row = std::ranges::find(released, name, &Row::owner);
  return row != released.end() ? row->generation : unreleased;
}

Generation generation_of_preset(std::string_view name) {
  return generation_of_property("<presets>", name);
}

}  // namespace wayside
