#pragma once

#include "runtime/build/build.hpp"
#include "runtime/geometry/vectors.hpp"

namespace wayside {

enum class View {
  usual,  ///< `close` for a flower, a road or a bridge; else `air`.
  air,    ///< All of it, from the south and above.
  top,
  side,
  close,  ///< A flower's heads, the longest bridge, or a stretch of road.
  road,   ///< From a driver's seat on the longest road.
};

struct PictureOptions {
  View view = View::usual;
  std::optional<Vec3> eye = {};  ///< With a target, in place of the view.
  std::optional<Vec3> target = {};
  int width = 1200;  ///< Of the whole picture.
  int height = 750;
};

/// Writes a PNG with a cell for each of `options.count` specimens of each rule. For a world or a
/// terrain, those are successive seeds.
void render(const Program& program, std::span<const Rule* const> rules, const BuildOptions& options,
            const PictureOptions& picture, Sources& sources, Diagnostics& warnings);

}  // namespace wayside
