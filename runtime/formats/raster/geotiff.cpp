#include <fmt/format.h>

#include <map>

#include "runtime/formats/raster/header_text.hpp"
#include "runtime/formats/raster/sidecars.hpp"
#include "runtime/formats/raster/survey_readers.hpp"
#include "runtime/formats/raster/tiff_file.hpp"

namespace wayside {
namespace {

constexpr float void_height = std::numeric_limits<float>::quiet_NaN();

/// What a GeoTIFF's tags and keys say. The numbers are those of OGC GeoTIFF 1.1.
class GeoKeys {
 public:
  explicit GeoKeys(const TiffFile& tiff) : tiff_(tiff) {}

  /// Merges what the keys say with `metadata`, which comes from GDAL's own tag.
  [[nodiscard]] RasterHeader header(RasterHeader metadata) const {
    RasterHeader header{.grid = grid(),
                        .height_unit = height_unit(),
                        .nodata = number_in(tiff_.text(GeoTag::nodata))};
    read_system(header);
    // Without a vertical system, writers leave any number in the Z of the scale.
    const auto scale = tiff_.list<double>(GeoTag::pixel_scale);
    const auto tie = tiff_.list<double>(GeoTag::tie_points);
    const bool has_heights =
        code(vertical_crs) != 0 || code(vertical_datum) != 0 || code(vertical_units) != 0;
    if (has_heights && scale.size() >= 3 && tie.size() >= 6 && (scale[2] != 0 || tie[5] != 0)) {
      header.scale = scale[2] != 0 ? scale[2] : 1;
      header.offset = tie[5] - tie[2] * scale[2];
    }
    // GDAL heeds that Z only from GeoTIFF 1.1 on, though it writes it into older files too.
    const auto directory = tiff_.list<std::uint16_t>(GeoTag::key_directory);
    const bool is_recent = directory.size() > 2 && directory[2] >= 1;
    return is_recent ? header.fill_from(metadata) : metadata.fill_from(header);
  }

 private:
  enum Key : std::uint16_t {
    model_type = 1024,
    raster_type = 1025,
    geodetic_crs = 2048,
    angular_units = 2054,
    projected_crs = 3072,
    projection_method = 3075,
    linear_units = 3076,
    linear_unit_size = 3077,
    vertical_crs = 4096,
    vertical_datum = 4098,
    vertical_units = 4099,
  };
  static constexpr int geographic_model = 2;
  static constexpr int pixel_is_point = 2;
  static constexpr int south_oriented_mercator = 27;
  static constexpr int user_defined = 32767;

  static bool is_epsg(int code) { return code > 0 && code < user_defined; }

  /// The key's value, or its place in the tag that holds it.
  [[nodiscard]] std::optional<std::size_t> entry(Key key, GeoTag held_in = {}) const {
    const auto words = tiff_.list<std::uint16_t>(GeoTag::key_directory);
    for (std::size_t at = 4; at + 4 <= words.size(); at += 4) {
      if (words[at] == key && GeoTag{words[at + 1]} == held_in) return words[at + 3];
    }
    return std::nullopt;
  }

  /// 0 if it is not there.
  [[nodiscard]] int code(Key key) const { return static_cast<int>(entry(key).value_or(0)); }

  [[nodiscard]] std::optional<double> number(Key key) const {
    const auto numbers = tiff_.list<double>(GeoTag::key_numbers);
    const std::size_t at = entry(key, GeoTag::key_numbers).value_or(numbers.size());
    return at < numbers.size() ? std::optional(numbers[at]) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> length(Key key) const {
    constexpr int metre = 9001;
    if (code(key) == metre) return 1;
    return is_epsg(code(key)) ? length_of_unit(code(key)) : std::nullopt;
  }

  [[nodiscard]] std::optional<RasterGrid> grid() const {
    const auto scale = tiff_.list<double>(GeoTag::pixel_scale);
    const auto tie = tiff_.list<double>(GeoTag::tie_points);
    const auto matrix = tiff_.list<double>(GeoTag::transformation);
    RasterGrid tied;
    if (scale.size() >= 2 && tie.size() >= 6) {
      // As in GDAL, a negative scale is taken for a writer's slip, and the north is still on top.
      tied.step = {scale[0], -std::abs(scale[1])};
      tied.first = Vec2(tie[3], tie[4]) - Vec2(tie[0], tie[1]).cwiseProduct(tied.step);
    } else if (matrix.size() == 16) {
      tied = {{matrix[3], matrix[7]}, {matrix[0], matrix[5]}, {matrix[1], matrix[4]}};
    } else {
      return std::nullopt;
    }
    if (code(raster_type) == pixel_is_point) return tied;
    return RasterGrid::from_corner(tied.first, tied.step, tied.skew);
  }

  void read_system(RasterHeader& header) const {
    const bool is_geographic = code(model_type) == geographic_model;
    const int system = code(is_geographic ? geodetic_crs : projected_crs);
    // ArcGIS, and GDAL after it, cite the WKT of a system that the keys cannot describe.
    constexpr std::string_view lead = "ESRI PE String = ";
    const std::string_view texts = tiff_.text(GeoTag::key_texts);
    const std::size_t cited = texts.find(lead);
    if (is_epsg(system)) {
      header.crs = fmt::format("EPSG:{}", system);
      if (!is_geographic) header.unit = linear_unit();
    } else if (cited != std::string_view::npos) {
      const std::string_view wkt = texts.substr(cited + lead.size());
      header.crs = wkt.substr(0, wkt.find('|'));
    } else if (is_geographic) {
      static const std::map<int, double> degrees = {
          {9101, 1 / degree}, {9103, 1.0 / 60}, {9104, 1.0 / 3600}, {9105, 0.9}, {9106, 0.9}};
      header.crs = degrees_crs;
      if (degrees.contains(code(angular_units))) header.unit = degrees.at(code(angular_units));
    } else {
      header.unit = linear_unit();
      if (code(projection_method) == south_oriented_mercator)
        header.unit = -header.unit.value_or(1);
    }
  }

  [[nodiscard]] std::optional<double> linear_unit() const {
    const std::optional<double> unit =
        is_epsg(code(linear_units)) ? length(linear_units) : number(linear_unit_size);
    if (unit ? !(*unit > 0 && std::isfinite(*unit)) : is_epsg(code(linear_units)))
      tiff_.refuse("has coordinates in an unknown unit");
    return unit;
  }

  [[nodiscard]] std::optional<double> height_unit() const {
    const std::optional<double> of_system =
        is_epsg(code(vertical_crs)) ? height_unit_of(fmt::format("EPSG:{}", code(vertical_crs)))
                                    : std::nullopt;
    if (code(vertical_units) == 0) return of_system;
    const double stated = length(vertical_units).value_or(void_height);
    if (!of_system) return stated;
    return is_about(stated, std::abs(*of_system)) ? *of_system : void_height;
  }

  const TiffFile& tiff_;
};

SampleType sample_type(const TiffFile& tiff) {
  switch (tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)) {
    case SAMPLEFORMAT_UINT: return {SampleType::unsigned_integer, tiff.bits()};
    case SAMPLEFORMAT_INT: return {SampleType::signed_integer, tiff.bits()};
    case SAMPLEFORMAT_IEEEFP: return {SampleType::floating, tiff.bits()};
    default: tiff.refuse("has samples of a kind that holds no heights");
  }
}

/// Refuses any band but the heights and their alpha.
bool has_alpha(const TiffFile& tiff) {
  const auto bands = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  const auto extras = tiff.list<std::uint16_t>(TIFFTAG_EXTRASAMPLES);
  const bool is_alpha = bands == 2 && extras.size() == 1 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
  if ((bands != 1 && !is_alpha) ||
      tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE)
    tiff.refuse("is a picture or has several bands, but a terrain is one band of heights");
  return is_alpha;
}

/// Makes voids where a band is 0.
void apply_mask(TiffFile& mask, std::uint16_t band, Heightfield& field) {
  const auto size = static_cast<std::size_t>(mask.bits()) / 8;
  const bool is_packed =
      mask.bits() == 1 && mask.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) == 1;
  if (mask.columns() != field.index(0, 1) || mask.columns() * mask.rows() != field.size() ||
      (!is_packed && mask.bits() % 8 != 0))
    mask.refuse("has a mask that does not fit the heights");
  mask.read_band(band, [&](const TiffFile::Run& run) {
    const auto is_set = [&](std::size_t i) {
      if (is_packed) return (static_cast<unsigned char>(run.bytes[i / 8]) & 0x80U >> i % 8) != 0;
      return std::any_of(run.bytes + i * run.stride, run.bytes + i * run.stride + size,
                         [](char byte) { return byte != 0; });
    };
    for (std::size_t i = 0; i < run.count; ++i) {
      if (run.bytes == nullptr || !is_set(i)) field.heights[run.first + i] = void_height;
    }
  });
}

}  // namespace

Elevation read_geotiff(const std::filesystem::path& file, Sources& sources,
                       const SurveyOverrides& overrides) {
  TiffFile tiff(file, sources);
  const bool is_alpha_masked = has_alpha(tiff);
  // Earlier sources override later ones, in the same order as in GDAL.
  RasterHeader header = read_aux_xml(file, sources);
  header.fill_from(
      GeoKeys(tiff).header(parse_gdal_metadata(tiff.text(GeoTag::metadata), file.string())));
  if (!header.grid) header.fill_from(read_world_file(file, sources));
  if (!header.crs && !header.unit) header.fill_from(read_prj(file, sources));
  const Raster raster(file.string(), header, overrides);

  const SampleType type = sample_type(tiff);
  Heightfield field{
      {.columns = static_cast<int>(tiff.columns()), .rows = static_cast<int>(tiff.rows())}};
  field.heights.reserve(field.size());
  tiff.read_band(0, [&](const TiffFile::Run& run) {
    if (field.heights.size() < run.first + run.count)
      field.heights.resize(run.first + run.count, void_height);
    if (run.bytes != nullptr)
      raster.decode(type, run.bytes, run.stride, {&field.heights[run.first], run.count});
  });

  if (is_alpha_masked) apply_mask(tiff, 1, field);
  if (tiff.find_mask()) {
    apply_mask(tiff, 0, field);
  } else if (const auto beside = find_sidecar(file, ".msk")) {
    TiffFile mask(*beside, sources);
    apply_mask(mask, 0, field);
  }
  return raster.placed(std::move(field));
}

}  // namespace wayside
