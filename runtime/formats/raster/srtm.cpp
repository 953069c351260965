#include <fmt/format.h>

#include <regex>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/heightmap.hpp"
#include "runtime/formats/raster/raster.hpp"
#include "runtime/formats/raster/survey_readers.hpp"

namespace wayside {

Elevation read_srtm(const std::filesystem::path& file, Sources& sources,
                    const SurveyOverrides& overrides) {
  const std::string bytes = read_input(file, static_cast<std::size_t>(2 * sample_limit), sources);
  const std::string name = file.stem();
  std::smatch place;
  if (!std::regex_search(name, place,
                         std::regex(R"(([ns])(\d\d)([ew])(\d\d\d))", std::regex::icase))) {
    throw Error(fmt::format("{} needs its place in its name, as in N42E001.hgt", file.string()));
  }
  const int side = bytes.size() == 2UL * 3601 * 3601 ? 3601 : 1201;
  Heightfield field{{.columns = side, .rows = side}};
  if (bytes.size() != 2 * field.size()) {
    throw Error(fmt::format(
        "{} has {} bytes, but an SRTM tile has 1201 or 3601 samples a side; it may be cut short",
        file.string(), bytes.size()));
  }
  const auto degrees = [&](std::size_t part) {
    return std::stoi(place[part + 1]) * (place.str(part).find_first_of("SsWw") == 0 ? -1 : 1);
  };
  const Raster raster(
      file.string(),
      {.grid = RasterGrid{Vec2(degrees(3), degrees(1)), Vec2::Constant(1.0 / (side - 1))},
       .crs = degrees_crs},
      overrides);
  field.heights.resize(field.size());
  for (int row = 0; row < side; ++row) {
    raster.decode({SampleType::signed_integer, 16, std::endian::big},
                  &bytes[2 * field.index(0, side - 1 - row)], 2, row_of(field, row));
  }
  return raster.placed(std::move(field));
}

}  // namespace wayside
