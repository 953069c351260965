#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/formats/raster/heightmap.hpp"

namespace wayside {

/// What an engine expects of a build.
struct Target {
  std::string_view name;
  bool has_instancing = false;
  /// Unity's importers negate X, which leaves our world turned by half against its own terrain.
  bool is_turned = false;
  int lods = 0;  ///< Lower levels of detail for terrain and bridges, unless the user says.
  std::string_view collider_suffix = {};  ///< Empty for no colliders.

  std::optional<HeightmapFormat::Container> heightmap = {};  ///< If absent, as the input.
  /// The sizes, in samples, that its square heightmap may have. If empty, any size with square
  /// cells.
  std::span<const int> sides = {};
};

inline constexpr std::array unity_sides = {33, 65, 129, 257, 513, 1025, 2049, 4097};
inline constexpr std::array unreal_sides = {127, 253, 505, 1009, 2017, 4033, 8129};

inline constexpr std::array<Target, 5> targets = {{
    {.name = "any"},
    {.name = "web", .has_instancing = true},
    {.name = "unity",
     .has_instancing = true,
     .is_turned = true,
     .collider_suffix = "_collider",
     .heightmap = HeightmapFormat::raw,
     .sides = unity_sides},
    {.name = "unreal", .lods = 2, .heightmap = HeightmapFormat::r16, .sides = unreal_sides},
    {.name = "godot", .collider_suffix = "-colonly", .heightmap = HeightmapFormat::r16},
}};

}  // namespace wayside
