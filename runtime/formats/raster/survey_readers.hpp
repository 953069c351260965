// The formats behind `read_elevation`.
#pragma once

#include "runtime/formats/raster/elevation.hpp"

namespace wayside {

Elevation read_geotiff(const std::filesystem::path& file, Sources& sources,
                       const SurveyOverrides& overrides);
Elevation read_ascii_grid(const std::filesystem::path& file, Sources& sources,
                          const SurveyOverrides& overrides);
/// Bare samples, which an ESRI or ENVI `.hdr` file describes.
Elevation read_band_file(const std::filesystem::path& file, Sources& sources,
                         const SurveyOverrides& overrides);
Elevation read_srtm(const std::filesystem::path& file, Sources& sources,
                    const SurveyOverrides& overrides);

}  // namespace wayside
