#include "runtime/formats/raster/elevation.hpp"

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/sidecars.hpp"
#include "runtime/formats/raster/survey_readers.hpp"

namespace wayside {
namespace {

constexpr std::array readers = {
    std::pair(".tif", &read_geotiff),    std::pair(".tiff", &read_geotiff),
    std::pair(".asc", &read_ascii_grid), std::pair(".hgt", &read_srtm),
    std::pair(".bil", &read_band_file),  std::pair(".bip", &read_band_file),
    std::pair(".bsq", &read_band_file),  std::pair(".flt", &read_band_file)};

}  // namespace

std::optional<Elevation> read_elevation(const std::filesystem::path& file, Sources& sources,
                                        const SurveyOverrides& overrides) {
  for (const auto& [extension, read] : readers) {
    if (has_extension(file, extension)) return read(file, sources, overrides);
  }
  return std::nullopt;
}

std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& file) {
  if (std::ranges::none_of(readers,
                           [&](const auto& reader) { return has_extension(file, reader.first); }))
    return {};
  std::vector<std::string> extensions = world_file_extensions(file);
  extensions.insert(extensions.end(), {".prj", ".hdr", ".aux.xml", ".msk"});
  std::vector<std::filesystem::path> found;
  for (const std::string& extension : extensions) {
    if (const auto sidecar = find_sidecar(file, extension)) found.push_back(*sidecar);
  }
  return found;
}

}  // namespace wayside
