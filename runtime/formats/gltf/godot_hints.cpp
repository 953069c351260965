#include "runtime/formats/gltf/godot_hints.hpp"

#include "runtime/formats/files/files.hpp"

namespace wayside {
namespace {

bool is_letter(char lower) { return lower >= 'a' && lower <= 'z'; }

/// A hint counts after `$` anywhere, or as the last word. Godot skips numbers at the end, turns
/// some punctuation into `_`, and puts its own `scene_` before a mesh's name.
std::string without_hints(std::string name, std::initializer_list<std::string_view> hints,
                          std::string_view harmless_ending) {
  std::string lower = lower_case(name);
  while (!lower.empty() && !is_letter(lower.back())) lower.pop_back();
  for (const std::string_view hint : hints) {
    for (std::size_t at = lower.find(hint); at != std::string::npos;
         at = lower.find(hint, at + 1)) {
      const char before = at > 0 ? lower[at - 1] : '_';
      if (before == '$') {
        name[at - 1] = ' ';
      } else if (at + hint.size() == lower.size() &&
                 std::string_view("-_.:@/\"%").find(before) != std::string_view::npos) {
        name += harmless_ending;
      }
    }
  }
  return name;
}

}  // namespace

std::string mesh_name_without_hints(std::string name) {
  return without_hints(std::move(name),
                       {"noimp", "col", "colonly", "convcol", "convcolonly", "occ", "occonly",
                        "navmesh", "rigid", "vehicle", "wheel"},
                       " mesh");
}

std::string material_name_without_hints(std::string name) {
  return without_hints(std::move(name), {"alpha", "vcol"}, " material");
}

}  // namespace wayside
