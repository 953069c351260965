#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/geometry/heightfield.hpp"
#include "runtime/schema/source.hpp"

namespace wayside {

/// A surveyed terrain. Its lattice is in the file's own coordinates, and its voids are NaN.
struct Elevation {
  Heightfield field;
  bool is_placed = true;                   ///< Else the file has no coordinates at all.
  std::string crs = {};                    ///< Empty if the file does not say.
  std::optional<double> height_unit = {};  ///< In metres, if the file says.
};

// Each throws a `Problem` that names the file and the cause.

/// Any of those below, by its extension; nothing if it has none of theirs.
std::optional<Elevation> read_elevation(const std::filesystem::path& file, Sources& sources);

Elevation read_geotiff(const std::filesystem::path& file, Sources& sources);
/// With the coordinate system of the `.prj` file beside it, if there is one.
Elevation read_ascii_grid(const std::filesystem::path& file, Sources& sources);
Elevation read_srtm(const std::filesystem::path& file, Sources& sources);

/// Makes voids of the samples that are `nodata`, or that files use for it without saying so.
void mark_voids(Heightfield& field, std::optional<double> nodata);

}  // namespace wayside
