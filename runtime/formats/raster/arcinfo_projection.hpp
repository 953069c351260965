#pragma once

#include "runtime/formats/raster/raster.hpp"

namespace wayside {

/// A `.prj` file of the style before WKT, with lines such as `Projection UTM` and `Zunits FEET`.
/// A rare projection or datum gives no `crs`, but still its units.
RasterHeader parse_arcinfo_projection(const Source& prj);

}  // namespace wayside
