#include <fcntl.h>
#include <fmt/format.h>
#include <tiffio.h>

#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <memory>
#include <utility>

#include "runtime/formats/elevation.hpp"
#include "runtime/formats/files.hpp"
#include "runtime/formats/heightmap.hpp"
#include "runtime/formats/projection.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {
namespace {

// The tags and keys are those of OGC GeoTIFF 1.1, and the last two tags are GDAL's.
enum Tag : std::uint32_t {
  pixel_scale = 33550,
  tie_points = 33922,
  transformation = 34264,
  key_directory = 34735,
  metadata = 42112,
  nodata = 42113,
};
enum GeoKey : std::uint16_t {
  model_type = 1024,
  raster_type = 1025,
  geodetic_crs = 2048,
  projected_crs = 3072,
  linear_units = 3076,
  vertical_units = 4099,
};
constexpr int geographic_model = 2;
constexpr int pixel_is_point = 2;
constexpr int user_defined = 32767;

void register_tags() {
  static const TIFFExtendProc earlier = TIFFSetTagExtender([](TIFF* tiff) {
    static std::string name = "GeoTIFF";
    const auto field = [](Tag tag, TIFFDataType type) {
      const unsigned char has_count = type == TIFF_ASCII ? 0 : 1;
      return TIFFFieldInfo{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM,
                           1,   has_count,     name.data()};
    };
    static const std::array fields = {
        field(pixel_scale, TIFF_DOUBLE),    field(tie_points, TIFF_DOUBLE),
        field(transformation, TIFF_DOUBLE), field(key_directory, TIFF_SHORT),
        field(metadata, TIFF_ASCII),        field(nodata, TIFF_ASCII)};
    TIFFMergeFieldInfo(tiff, fields.data(), fields.size());
    if (earlier != nullptr) earlier(tiff);
  });
}

std::optional<double> number_at(std::string_view text) {
  double number = 0;
  const bool is_number = std::from_chars(text.begin(), text.end(), number).ec == std::errc();
  return is_number ? std::optional(number) : std::nullopt;
}

using Convert = void (*)(const char* bytes, std::span<float> heights);

template <class Sample>
void convert(const char* bytes, std::span<float> heights) {
  for (float& height : heights) {
    Sample sample;
    std::memcpy(&sample, std::exchange(bytes, bytes + sizeof sample), sizeof sample);
    height = static_cast<float>(sample);
  }
}

class TiffReader {
 public:
  TiffReader(const std::filesystem::path& file, std::size_t size)
      : name_(file.string()), size_(size) {
    register_tags();
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note, &warning_);
    tiff_.reset(TIFFOpenExt(file.c_str(), "rm", options.get()));
    if (!tiff_) refuse_damaged();
    // libtiff passes over a tag whose values lie beyond the file's end.
    if (warning_.find("IO error") != std::string::npos) refuse("is cut short");
  }

  Elevation read() {
    Elevation elevation{read_samples()};
    mark_voids(elevation.field, number_at(text(nodata)));
    const auto item = [&](std::string_view role) {
      const std::size_t at = text(metadata).find(role);
      return at == std::string_view::npos ? std::nullopt
                                          : number_at(text(metadata).substr(at + role.size()));
    };
    const auto scale = static_cast<float>(item(R"(role="scale">)").value_or(1));
    const auto offset = static_cast<float>(item(R"(role="offset">)").value_or(0));
    for (float& height : elevation.field.heights) height = height * scale + offset;

    elevation.is_placed = place(elevation.field);
    const bool is_geographic = key(model_type) == geographic_model;
    if (const int code = key(is_geographic ? geodetic_crs : projected_crs);
        code > 0 && code < user_defined) {
      elevation.crs = fmt::format("EPSG:{}", code);
    } else if (is_geographic) {
      elevation.crs = degrees_crs;
    } else {
      elevation.field.origin *= unit(linear_units).value_or(1);
      elevation.field.cell *= unit(linear_units).value_or(1);
    }
    elevation.height_unit = unit(vertical_units);
    return elevation;
  }

 private:
  static int note(TIFF* /*tiff*/, void* notes, const char* /*module*/, const char* format,
                  va_list arguments) {
    std::array<char, 200> message = {};
    std::vsnprintf(message.data(), message.size(), format, arguments);
    auto& all = *static_cast<std::string*>(notes);
    if (all.size() < 4 * message.size())
      all += fmt::format("{}{}", all.empty() ? "" : "; ", message.data());
    return 1;
  }

  [[noreturn]] void refuse(std::string_view why) const {
    throw Problem(fmt::format("{} {}", name_, why));
  }
  [[noreturn]] void refuse_damaged() const {
    refuse("is cut short, damaged or no TIFF: " + error_);
  }

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag) const {
    T value = {};
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  [[nodiscard]] std::string_view text(Tag tag) const {
    const auto* characters = field<const char*>(tag);
    return characters != nullptr ? characters : "";
  }

  template <class T>
  [[nodiscard]] std::span<const T> list(Tag tag) const {
    std::uint16_t count = 0;
    const T* items = nullptr;
    TIFFGetField(tiff_.get(), tag, &count, &items);
    return {items, count};
  }

  /// 0 if it is not there.
  [[nodiscard]] int key(GeoKey wanted) const {
    const auto words = list<std::uint16_t>(key_directory);
    for (std::size_t at = 4; at + 4 <= words.size(); at += 4) {
      if (words[at] == wanted && words[at + 1] == 0) return words[at + 3];
    }
    return 0;
  }

  [[nodiscard]] std::optional<double> unit(GeoKey wanted) const {
    static const std::map<int, double> metres = {{9001, 1}, {9002, 0.3048}, {9003, 1200.0 / 3937}};
    const auto found = metres.find(key(wanted));
    return found != metres.end() ? std::optional(found->second) : std::nullopt;
  }

  [[nodiscard]] Convert converter() const {
    static const std::map<std::pair<int, int>, Convert> converters = {
        {{SAMPLEFORMAT_UINT, 8}, convert<std::uint8_t>},
        {{SAMPLEFORMAT_INT, 8}, convert<std::int8_t>},
        {{SAMPLEFORMAT_UINT, 16}, convert<std::uint16_t>},
        {{SAMPLEFORMAT_INT, 16}, convert<std::int16_t>},
        {{SAMPLEFORMAT_UINT, 32}, convert<std::uint32_t>},
        {{SAMPLEFORMAT_INT, 32}, convert<std::int32_t>},
        {{SAMPLEFORMAT_IEEEFP, 32}, convert<float>},
        {{SAMPLEFORMAT_IEEEFP, 64}, convert<double>}};
    if (field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1 ||
        field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE)
      refuse("is a picture or has several bands, but a terrain is one band of heights");
    const int bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto found = converters.find({field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits});
    if (found == converters.end())
      refuse(fmt::format("has {}-bit samples of a kind that holds no heights", bits));
    return found->second;
  }

  /// A strip is read as a tile that is as wide as the image.
  Heightfield read_samples() {
    TIFF* tiff = tiff_.get();
    const std::size_t columns = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const std::size_t rows = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    check_dimensions(static_cast<double>(columns), static_cast<double>(rows), name_);
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const std::size_t width = is_tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : columns;
    const std::size_t height =
        is_tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                 : std::min<std::size_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), rows);
    if (width == 0 || height == 0 || static_cast<double>(width * height) > sample_limit)
      refuse("claims tiles of an absurd size");
    const Convert to_heights = converter();
    const std::size_t sample_size = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) / 8U;
    const std::size_t block_size = width * height * sample_size;
    const auto across = (columns + width - 1) / width;
    const auto blocks = static_cast<std::uint32_t>(across * ((rows + height - 1) / height));
    for (std::uint32_t block = 0; block < blocks; ++block) {
      const std::size_t bytes = TIFFGetStrileByteCount(tiff, block);
      if (bytes == 0 || TIFFGetStrileOffset(tiff, block) + bytes > size_)
        refuse(fmt::format("is cut short: it lacks some of the {} x {} samples that it claims",
                           columns, rows));
    }

    // Memory is touched only as samples arrive, so a false header costs none.
    const std::unique_ptr<char, decltype(&_TIFFfree)> bytes(
        static_cast<char*>(_TIFFmalloc(static_cast<tmsize_t>(block_size))), _TIFFfree);
    if (!bytes) throw std::bad_alloc();
    Heightfield samples{{.columns = static_cast<int>(columns), .rows = static_cast<int>(rows)}};
    samples.heights.reserve(samples.size());
    for (std::uint32_t block = 0; block < blocks; ++block) {
      const auto decode = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
      if (decode(tiff, block, bytes.get(), static_cast<tmsize_t>(block_size)) < 0) refuse_damaged();
      const std::size_t left = block % across * width;
      const std::size_t top = block / across * height;
      samples.heights.resize(std::min(rows, top + height) * columns);
      for (std::size_t row = top; row < std::min(rows, top + height); ++row) {
        to_heights(bytes.get() + (row - top) * width * sample_size,
                   {&samples.heights[row * columns + left], std::min(width, columns - left)});
      }
    }
    return samples;
  }

  /// Also puts the south row first. False if the file has no coordinates.
  bool place(Heightfield& field) const {
    const auto scale = list<double>(pixel_scale);
    const auto tie = list<double>(tie_points);
    const auto matrix = list<double>(transformation);
    const bool is_tied = scale.size() >= 2 && tie.size() >= 6;
    Vec2 step(1, -1);
    Vec2 first = Vec2::Zero();
    if (is_tied) {
      step = {scale[0], -scale[1]};
      first = Vec2(tie[3], tie[4]) - Vec2(tie[0], tie[1]).cwiseProduct(step);
    } else if (matrix.size() == 16) {
      if (matrix[1] != 0 || matrix[4] != 0)
        refuse("is turned against north; `gdalwarp` can straighten it");
      step = {matrix[0], matrix[5]};
      first = {matrix[3], matrix[7]};
    }
    if (!(step.x() > 0 && step.y() != 0 && step.allFinite() && first.allFinite()))
      refuse("has cells of no size");
    if (key(raster_type) != pixel_is_point) first += step / 2;
    field.cell = step.cwiseAbs();
    field.origin = first + Vec2(0, std::min(0.0, step.y() * (field.rows - 1)));
    for (int row = 0; step.y() < 0 && row < field.rows / 2; ++row) {
      float* own = &field.heights[field.index(0, row)];
      std::swap_ranges(own, own + field.columns,
                       &field.heights[field.index(0, field.rows - 1 - row)]);
    }
    return is_tied || matrix.size() == 16;
  }

  std::string name_;
  std::size_t size_;
  std::string error_;
  std::string warning_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace

Elevation read_geotiff(const std::filesystem::path& file, Sources& sources) {
  return TiffReader(file, note_input(file, sources)).read();
}

}  // namespace wayside
