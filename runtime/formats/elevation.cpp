#include "runtime/formats/elevation.hpp"

#include <fmt/format.h>

#include <regex>

#include "runtime/formats/files.hpp"
#include "runtime/formats/heightmap.hpp"
#include "runtime/formats/projection.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

std::optional<Elevation> read_elevation(const std::filesystem::path& file, Sources& sources) {
  if (has_extension(file, ".tif") || has_extension(file, ".tiff"))
    return read_geotiff(file, sources);
  if (has_extension(file, ".asc")) return read_ascii_grid(file, sources);
  if (has_extension(file, ".hgt")) return read_srtm(file, sources);
  return std::nullopt;
}

void mark_voids(Heightfield& field, std::optional<double> nodata) {
  constexpr float highest = 1e6;
  const auto declared =
      static_cast<float>(std::clamp<double>(nodata.value_or(-9999), -highest, highest));
  for (float& height : field.heights) {
    if (height == declared || height == -9999 || !(height > -32767 && height < highest))
      height = std::numeric_limits<float>::quiet_NaN();
  }
}

Elevation read_srtm(const std::filesystem::path& file, Sources& sources) {
  const std::string bytes = read_input(file, static_cast<std::size_t>(2 * sample_limit), sources);
  const std::string name = file.stem();
  std::smatch place;
  if (!std::regex_search(name, place,
                         std::regex(R"(([ns])(\d\d)([ew])(\d\d\d))", std::regex::icase))) {
    throw Problem(fmt::format("{} needs its place in its name, as in N42E001.hgt", file.string()));
  }
  const int side = bytes.size() == 2UL * 3601 * 3601 ? 3601 : 1201;
  Heightfield field{{.cell = Vec2::Constant(1.0 / (side - 1)), .columns = side, .rows = side}};
  if (bytes.size() != 2 * field.size()) {
    throw Problem(fmt::format(
        "{} has {} bytes, but an SRTM tile has 1201 or 3601 samples a side; it may be cut short",
        file.string(), bytes.size()));
  }
  const auto degrees = [&](std::size_t part) {
    return std::stoi(place[part + 1]) * (place.str(part).find_first_of("SsWw") == 0 ? -1 : 1);
  };
  field.origin = Vec2(degrees(3), degrees(1));
  field.heights.reserve(field.size());
  for (int row = side - 1; row >= 0; --row) {
    for (std::size_t at = 2 * field.index(0, row); at < 2 * field.index(side, row); at += 2) {
      field.heights.push_back(static_cast<std::int16_t>(
          static_cast<unsigned char>(bytes[at]) * 256 + static_cast<unsigned char>(bytes[at + 1])));
    }
  }
  mark_voids(field, {});
  return {std::move(field), true, degrees_crs, 1};
}

}  // namespace wayside
