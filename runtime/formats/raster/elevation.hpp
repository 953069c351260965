#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/formats/projection.hpp"
#include "runtime/geometry/heightfield.hpp"
#include "runtime/schema/source.hpp"

namespace wayside {

/// A surveyed terrain. Its lattice is in the coordinates of `crs`, or else in metres if the file
/// names a unit. Its heights are metres, and its voids are NaN.
struct Elevation {
  Heightfield field;
  bool is_placed = true;  ///< Else the file has no coordinates at all.
  std::string crs = {};   ///< Empty if the file does not say.
  Axes axes = {};         ///< Those of the lattice.
  float zero_height = 0;  ///< The height that a sample of 0 stands for.
};

/// What a rule says about a survey. It overrides what the file says.
struct SurveyOverrides {
  std::optional<std::string> crs;
  std::optional<double> height_unit;  ///< In metres.
  std::optional<double> nodata;       ///< Marks voids, in addition to the file's own value.
};

/// A GeoTIFF, ESRI ASCII grid, ESRI or ENVI band file, or SRTM tile, with its sidecars; nothing if
/// the extension is none of theirs. Throws an `Error` that names the file and the cause.
std::optional<Elevation> read_elevation(const std::filesystem::path& file, Sources& sources,
                                        const SurveyOverrides& overrides = {});

/// The files beside a survey that say what its samples mean. None for any other file.
std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& file);

}  // namespace wayside
