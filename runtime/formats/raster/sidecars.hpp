// The small files that lie beside a survey. Each reader takes the survey's own path, and gives an
// empty header if there is no such file.
#pragma once

#include "runtime/formats/raster/raster.hpp"

namespace wayside {

/// "land.tif" has "land.prj" or "land.tif.prj" for ".prj", in lower or upper case.
std::optional<std::filesystem::path> find_sidecar(const std::filesystem::path& file,
                                                  std::string_view extension);

/// The text of one, which is noted as an input.
const Source* read_sidecar(const std::filesystem::path& file, std::string_view extension,
                           Sources& sources);

/// WKT of any dialect, or ArcInfo's keywords.
RasterHeader read_prj(const std::filesystem::path& file, Sources& sources);

/// Those that its world file may have: `.tfw`, `.blw` or the like.
std::vector<std::string> world_file_extensions(const std::filesystem::path& file);
RasterHeader read_world_file(const std::filesystem::path& file, Sources& sources);

/// What GDAL and ArcGIS could not put into the file itself.
RasterHeader read_aux_xml(const std::filesystem::path& file, Sources& sources);

/// The XML that GDAL keeps in a tag of the TIFF file `name`.
RasterHeader parse_gdal_metadata(std::string_view xml, std::string_view name);

}  // namespace wayside
