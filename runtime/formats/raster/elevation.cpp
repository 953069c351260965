#include "runtime/formats/raster/elevation.hpp"

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/survey_readers.hpp"

namespace wayside {

std::optional<Elevation> read_elevation(const std::filesystem::path& file, Sources& sources,
                                        const SurveyOverrides& overrides) {
  static constexpr std::array readers = {
      std::pair(".tif", &read_geotiff),    std::pair(".tiff", &read_geotiff),
      std::pair(".asc", &read_ascii_grid), std::pair(".hgt", &read_srtm),
      std::pair(".bil", &read_band_file),  std::pair(".bip", &read_band_file),
      std::pair(".bsq", &read_band_file),  std::pair(".flt", &read_band_file)};
  for (const auto& [extension, read] : readers) {
    if (has_extension(file, extension)) return read(file, sources, overrides);
  }
  return std::nullopt;
}

}  // namespace wayside
