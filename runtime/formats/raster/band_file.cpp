#include <fcntl.h>
#include <fmt/format.h>

#include <map>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/header_text.hpp"
#include "runtime/formats/raster/heightmap.hpp"
#include "runtime/formats/raster/sidecars.hpp"
#include "runtime/formats/raster/survey_readers.hpp"

namespace wayside {
namespace {

/// The keys of a `.hdr` file, in lower case, and their values.
class Keywords {
 public:
  explicit Keywords(const Source& source)
      : source_(source), is_envi_(trimmed(source.text).starts_with("ENVI")) {
    std::string_view rest = source.text;
    while (!rest.empty()) {
      std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      // ENVI's lists are in braces, and may take several lines.
      if (is_envi_ && line.find('{') != std::string_view::npos && !line.starts_with(';'))
        line = rest.substr(0, rest.find('}'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      line = trimmed(line);
      const std::size_t gap = line.find_first_of(is_envi_ ? "=" : " \t");
      if (gap == std::string_view::npos) continue;
      const std::string_view value = trimmed(line.substr(gap + 1));
      values_[lower_case(trimmed(line.substr(0, gap)))] =
          is_envi_ ? trimmed(value.substr(value.starts_with('{') ? 1 : 0))
                   : parts_of(value).front();
    }
  }

  [[nodiscard]] bool is_envi() const { return is_envi_; }

  [[nodiscard]] std::string_view text(const std::string& key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : "";
  }

  /// `word` must be a view into this header's text, so that an error can point at it.
  [[nodiscard]] double number_at(std::string_view word) const {
    if (const std::optional<double> number = number_in(word)) return *number;
    refuse(word, "needs a number here");
  }

  [[nodiscard]] std::optional<double> number(const std::string& key) const {
    return text(key).empty() ? std::nullopt : std::optional(number_at(text(key)));
  }

  /// Without `usual`, the key must be there.
  [[nodiscard]] std::size_t count(const std::string& key,
                                  std::optional<std::size_t> usual = {}) const {
    const std::optional<double> given = number(key);
    if (!given && usual) return *usual;
    if (!given) throw Error(fmt::format("{} has no `{}`", source_.name, key));
    if (!(*given >= 0 && *given < 1e12 && *given == std::floor(*given)))
      refuse(text(key), "needs a count here");
    return static_cast<std::size_t>(*given);
  }

  [[noreturn]] void refuse(std::string_view word, std::string_view why) const {
    throw Error(location_of(word, source_), fmt::format("this header {}", why));
  }

 private:
  const Source& source_;
  bool is_envi_;
  std::map<std::string, std::string_view> values_;
};

struct BandLayout {
  std::size_t columns = 0;
  std::size_t rows = 0;
  std::size_t bands = 1;
  std::size_t skipped = 0;    ///< Bytes before the first row.
  std::size_t row_bytes = 0;  ///< From one row to the next, if they are padded.
  SampleType type = {};
  RasterHeader header = {};
};

std::optional<RasterGrid> esri_grid(const Keywords& keys, std::size_t rows) {
  const double size = keys.number("cellsize").value_or(1);
  const Vec2 cell(keys.number("xdim").value_or(size), keys.number("ydim").value_or(size));
  const auto lowest = [&](const std::string& prefix, double step) {
    const auto corner = keys.number(prefix + "corner");
    return corner ? *corner + step / 2 : keys.number(prefix + "center");
  };
  std::optional<double> west = keys.number("ulxmap");
  std::optional<double> north = keys.number("ulymap");
  const double height = cell.y() * (static_cast<double>(rows) - 1);
  if (!west) west = lowest("xll", cell.x());
  if (const auto south = lowest("yll", cell.y()); south && !north) north = *south + height;
  if (!west && !north && cell == Vec2::Ones()) return std::nullopt;
  return RasterGrid{{west.value_or(0), north.value_or(height)}, {cell.x(), -cell.y()}};
}

/// What the header leaves out is taken as GDAL takes it.
BandLayout esri_layout(const Keywords& keys, std::size_t file_size, bool is_flt) {
  BandLayout layout{keys.count("ncols"), keys.count("nrows"), keys.count("nbands", 1),
                    keys.count("skipbytes", 0), keys.count("totalrowbytes", 0)};
  layout.header.grid = esri_grid(keys, layout.rows);
  layout.header.nodata = keys.number(keys.text("nodata").empty() ? "nodata_value" : "nodata");

  const std::size_t fitting = file_size / std::max<std::size_t>(layout.columns * layout.rows, 1);
  const std::size_t bits = keys.count("nbits", is_flt ? 32 : 8 * std::max<std::size_t>(fitting, 1));
  layout.type.bits = static_cast<int>(std::min<std::size_t>(bits, 1024));
  const std::string kind = lower_case(keys.text("pixeltype"));
  const bool floats_by_default = bits == 32 && (is_flt || keys.text("nbits").empty());
  if (kind.starts_with('f') || (kind.empty() && floats_by_default)) {
    layout.type.kind = SampleType::floating;
  } else if (kind.starts_with('s') || (kind.empty() && layout.header.nodata.value_or(0) < 0)) {
    layout.type.kind = SampleType::signed_integer;
  }
  const std::string order = lower_case(keys.text("byteorder"));
  layout.type.order =
      order.starts_with('i') || order.starts_with('l') ? std::endian::little : std::endian::big;
  return layout;
}

/// {projection, a column and a row from 1, their x and y, the cell's x and y, ...}
void read_map_info(const Keywords& keys, RasterHeader& header) {
  const auto parts = parts_of(keys.text("map info"), ",");
  if (parts.empty()) return;
  if (parts.size() < 7) keys.refuse(keys.text("map info"), "needs at least seven items here");
  const auto pair = [&](std::size_t at) {
    return Vec2(keys.number_at(parts[at]), keys.number_at(parts[at + 1]));
  };
  double rotation = 0;
  std::optional<double> unit;
  for (const std::string_view part : parts) {
    const auto sides = parts_of(part, "=");
    if (sides.size() != 2) continue;
    if (lower_case(sides[0]) == "rotation") rotation = keys.number_at(sides[1]);
    if (lower_case(sides[0]) == "units") unit = length_named(sides[1]);
  }
  // GDAL writes half a turn for a grid that starts in the south.
  const bool is_south_up = std::abs(rotation) == 180;
  const Vec2 step = pair(5).cwiseProduct(Vec2(1, is_south_up ? 1 : -1));
  header.grid = RasterGrid::from_corner(pair(3) - (pair(1) - Vec2::Ones()).cwiseProduct(step), step,
                                        step * (is_south_up ? 0 : rotation * degree));
  if (header.crs) return;
  const std::string projection = lower_case(parts[0]);
  if (projection == "geographic lat/lon") {
    header.crs = degrees_crs;
    return;
  }
  header.unit = unit;
  if (projection == "utm" && parts.size() > 9 && lower_case(parts[9]) == "wgs-84") {
    header.crs = fmt::format(
        "EPSG:{}", (lower_case(parts[8]) == "south" ? 32700 : 32600) + keys.number_at(parts[7]));
  }
}

BandLayout envi_layout(const Keywords& keys) {
  static const std::map<std::size_t, SampleType> types = {
      {1, {SampleType::unsigned_integer, 8}},   {2, {SampleType::signed_integer, 16}},
      {3, {SampleType::signed_integer, 32}},    {4, {SampleType::floating, 32}},
      {5, {SampleType::floating, 64}},          {12, {SampleType::unsigned_integer, 16}},
      {13, {SampleType::unsigned_integer, 32}}, {14, {SampleType::signed_integer, 64}},
      {15, {SampleType::unsigned_integer, 64}}};
  BandLayout layout{keys.count("samples"), keys.count("lines"), keys.count("bands", 1),
                    keys.count("header offset", 0)};
  const auto type = types.find(keys.count("data type"));
  if (type == types.end())
    keys.refuse(keys.text("data type"), "names a type that holds no heights");
  layout.type = type->second;
  layout.type.order = keys.count("byte order", 0) == 0 ? std::endian::little : std::endian::big;
  if (layout.bands != 1) return layout;
  RasterHeader& header = layout.header;
  header.nodata = keys.number("data ignore value");
  header.scale = keys.number("data gain values");
  header.offset = keys.number("data offset values");
  if (const auto wkt = keys.text("coordinate system string"); !wkt.empty()) header.crs = wkt;
  read_map_info(keys, header);
  return layout;
}

}  // namespace

Elevation read_band_file(const std::filesystem::path& file, Sources& sources,
                         const SurveyOverrides& overrides) {
  const std::string name = file.string();
  const std::size_t size = note_input(file, sources);
  const Source* hdr = read_sidecar(file, ".hdr", sources);
  if (hdr == nullptr)
    throw Error(fmt::format("{} needs its header, {}.hdr, beside it", name, file.stem().string()));
  const Keywords keys(*hdr);
  BandLayout layout =
      keys.is_envi() ? envi_layout(keys) : esri_layout(keys, size, has_extension(file, ".flt"));
  if (layout.bands != 1)
    throw Error(
        fmt::format("{} has {} bands, but a terrain is one band of heights", name, layout.bands));
  check_dimensions(static_cast<double>(layout.columns), static_cast<double>(layout.rows), name);

  const auto sample_size = static_cast<std::size_t>(layout.type.bits) / 8;
  const std::size_t row_size = layout.columns * sample_size;
  const std::size_t stride = std::max(layout.row_bytes, row_size);
  const double needed = static_cast<double>(layout.skipped + row_size) +
                        static_cast<double>(stride) * static_cast<double>(layout.rows - 1);
  if (static_cast<double>(size) < needed) {
    throw Error(fmt::format("{} is cut short: it has {} bytes, and its header promises {:.0f}",
                            name, size, needed));
  }

  // The `.aux.xml` file overrides the header, except for where the samples lie.
  RasterHeader header = read_aux_xml(file, sources);
  layout.header.fill_from(read_prj(file, sources));
  if (!layout.header.grid) layout.header.fill_from(read_world_file(file, sources));
  if (layout.header.grid) header.grid.reset();
  const Raster raster(name, header.fill_from(layout.header), overrides);

  Heightfield field{
      {.columns = static_cast<int>(layout.columns), .rows = static_cast<int>(layout.rows)}};
  field.heights.reserve(field.size());
  const File input(file, O_RDONLY, name);
  std::string bytes(row_size, '\0');
  for (int row = 0; row < field.rows; ++row) {
    input.read_at(layout.skipped + static_cast<std::size_t>(row) * stride, bytes);
    field.heights.resize(field.index(0, row + 1));
    raster.decode(layout.type, bytes.data(), sample_size, row_of(field, row));
  }
  return raster.placed(std::move(field));
}

}  // namespace wayside
