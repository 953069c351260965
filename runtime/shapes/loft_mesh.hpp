#pragma once

#include "runtime/geometry/mesh.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// Adds a mesh's triangles, or a group's. UVs run round the section and along it, in metres.
void add_meshes(const Shape& shape, Mesh& mesh);

}  // namespace wayside
