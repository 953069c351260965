#pragma once

// Godot's importer takes some words in names as orders: it makes a vehicle's wheel of a node named
// `Mill_Wheel`, and drops `Yard_noimp`. See `_teststr` in its resource_importer_scene.cpp.

#include <string>

namespace wayside {

/// For a mesh and its nodes. A name that holds no hint stays as it is.
std::string mesh_name_without_hints(std::string name);
std::string material_name_without_hints(std::string name);

}  // namespace wayside
