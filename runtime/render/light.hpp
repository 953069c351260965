#pragma once

#include "runtime/render/camera.hpp"
#include "runtime/render/render_scene.hpp"

namespace wayside {

/// The pixels of a view, from the top row, lit by a sun over the viewer's left shoulder and by the
/// sky. A stage without terrain stands on a plain floor.
std::vector<Light> draw(const Stage& stage, const Camera& camera, int width, int height);

}  // namespace wayside
