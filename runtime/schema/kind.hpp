#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace wayside {

/// The kinds of rule. `stdlib/kinds/` declares the properties of each.
enum class Kind : std::uint8_t {
  world,
  terrain,
  material,
  road,
  marking,
  bridge,
  route,
  network,
  streets,
  tier,
  grid,
  radial,
  whorl,
  flower,
  core,
  stem,
  leaves,
  spike,
  umbel,
  mask,
  scatter,
};

inline constexpr std::array<std::string_view, 21> kind_names = {
    "world",   "terrain", "material", "road",  "marking", "bridge", "route",
    "network", "streets", "tier",     "grid",  "radial",  "whorl",  "flower",
    "core",    "stem",    "leaves",   "spike", "umbel",   "mask",   "scatter"};

constexpr std::string_view name_of(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

constexpr std::optional<Kind> find_kind(std::string_view name) {
  for (std::size_t i = 0; i < kind_names.size(); ++i) {
    if (kind_names[i] == name) return static_cast<Kind>(i);
  }
  return std::nullopt;
}

/// One bit for each kind.
using KindSet = std::uint32_t;

constexpr KindSet set_of(Kind kind) { return KindSet{1} << static_cast<unsigned>(kind); }

}  // namespace wayside
