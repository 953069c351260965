#pragma once

#include "runtime/render/camera.hpp"
#include "runtime/render/render_scene.hpp"

namespace wayside {

/// The pixels of a view, from the top row, lit by a sun over the viewer's left shoulder and by the
/// sky. A scene without terrain stands on a plain floor.
std::vector<LinearRgb> trace(const RenderScene& scene, const Camera& camera, int width, int height);

}  // namespace wayside
