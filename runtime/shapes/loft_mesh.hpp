#pragma once

#include "runtime/geometry/mesh.hpp"
#include "runtime/shapes/shape.hpp"

namespace wayside {

/// UVs run round the section and along it, in metres.
void add_loft(const Loft& loft, Mesh& mesh);

void add_model(const Model& model, Mesh& mesh);

}  // namespace wayside
