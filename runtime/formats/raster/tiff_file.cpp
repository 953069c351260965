#include "runtime/formats/raster/tiff_file.hpp"

#include <fmt/format.h>

#include <array>

#include "runtime/formats/files/files.hpp"
#include "runtime/formats/raster/heightmap.hpp"

namespace wayside {
namespace {

void register_tags() {
  static const TIFFExtendProc earlier = TIFFSetTagExtender([](TIFF* tiff) {
    static std::string name = "GeoTIFF";
    const auto field = [](GeoTag tag, TIFFDataType type) {
      const unsigned char has_count = type == TIFF_ASCII ? 0 : 1;
      return TIFFFieldInfo{static_cast<std::uint32_t>(tag),
                           TIFF_VARIABLE,
                           TIFF_VARIABLE,
                           type,
                           FIELD_CUSTOM,
                           1,
                           has_count,
                           name.data()};
    };
    static const std::array fields = {
        field(GeoTag::pixel_scale, TIFF_DOUBLE),    field(GeoTag::tie_points, TIFF_DOUBLE),
        field(GeoTag::transformation, TIFF_DOUBLE), field(GeoTag::key_directory, TIFF_SHORT),
        field(GeoTag::key_numbers, TIFF_DOUBLE),    field(GeoTag::key_texts, TIFF_ASCII),
        field(GeoTag::metadata, TIFF_ASCII),        field(GeoTag::nodata, TIFF_ASCII)};
    TIFFMergeFieldInfo(tiff, fields.data(), fields.size());
    if (earlier != nullptr) earlier(tiff);
  });
}

std::string message_of(const char* format, va_list arguments) {
  std::array<char, 200> message = {};
  std::vsnprintf(message.data(), message.size(), format, arguments);
  return message.data();
}

int note_error(TIFF* /*tiff*/, void* errors, const char* /*module*/, const char* format,
               va_list arguments) {
  auto& all = *static_cast<std::string*>(errors);
  if (all.size() < 800) all += (all.empty() ? "" : "; ") + message_of(format, arguments);
  return 1;
}

/// Detects a file that is cut short. libtiff only warns of that: it skips a tag whose values lie
/// beyond the end, and makes up empty strips for those that are not listed.
int note_warning(TIFF* /*tiff*/, void* lacks_values, const char* /*module*/, const char* format,
                 va_list arguments) {
  const std::string message = message_of(format, arguments);
  for (const char* sign :
       {"IO error", "Incorrect count for \"Strip", "Incorrect count for \"Tile"}) {
    if (message.find(sign) != std::string::npos) *static_cast<bool*>(lacks_values) = true;
  }
  return 1;
}

}  // namespace

TiffFile::TiffFile(const std::filesystem::path& file, Sources& sources)
    : name_(file.string()), size_(note_input(file, sources)) {
  register_tags();
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, &errors_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, &lacks_values_);
  tiff_.reset(TIFFOpenExt(file.c_str(), "rm", options.get()));
  check(tiff_ != nullptr);
  check_dimensions(static_cast<double>(columns()), static_cast<double>(rows()), name_);
  if (lacks_values_) refuse("is cut short");
}

void TiffFile::refuse(std::string_view why) const { throw Error(fmt::format("{} {}", name_, why)); }

void TiffFile::check(bool has_succeeded) const {
  if (!has_succeeded) refuse("is cut short, damaged or no TIFF: " + errors_);
}

std::string_view TiffFile::text(GeoTag tag) const {
  const auto* characters = field<const char*>(static_cast<std::uint32_t>(tag));
  return characters != nullptr ? characters : "";
}

bool TiffFile::find_mask() {
  while (TIFFLastDirectory(tiff_.get()) == 0) {
    check(TIFFReadDirectory(tiff_.get()) != 0);
    if (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) == FILETYPE_MASK) return true;
  }
  return false;
}

/// A strip is read as a tile that is as wide as the image.
void TiffFile::read_band(std::uint16_t band, const std::function<void(const Run&)>& take) {
  TIFF* tiff = tiff_.get();
  const std::size_t all_columns = columns();
  const std::size_t all_rows = rows();
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const std::size_t width = is_tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : all_columns;
  const std::size_t height =
      is_tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
               : std::min<std::size_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), all_rows);
  if (width == 0 || height == 0 || static_cast<double>(width * height) > sample_limit)
    refuse("claims tiles of an absurd size");
  const bool is_interleaved = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  const auto sample_bits = static_cast<std::size_t>(bits());
  const std::size_t pixel_bits =
      sample_bits * (is_interleaved ? field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) : 1U);
  const std::size_t row_size = (width * pixel_bits + 7) / 8;
  const auto block_size = static_cast<tmsize_t>(row_size * height);
  const std::size_t across = (all_columns + width - 1) / width;
  const auto blocks = static_cast<std::uint32_t>(across * ((all_rows + height - 1) / height));
  const std::uint32_t first_block = is_interleaved ? 0 : band * blocks;
  for (std::uint32_t block = first_block; block < first_block + blocks; ++block) {
    if (TIFFGetStrileOffset(tiff, block) + TIFFGetStrileByteCount(tiff, block) > size_)
      refuse(fmt::format("is cut short: it lacks some of the {} x {} samples that it claims",
                         all_columns, all_rows));
  }

  // Memory is touched only as samples arrive, so a false header costs none.
  const std::unique_ptr<char, decltype(&_TIFFfree)> bytes(
      static_cast<char*>(_TIFFmalloc(block_size)), _TIFFfree);
  if (!bytes) throw std::bad_alloc();
  const char* samples = bytes.get() + (is_interleaved ? band * sample_bits / 8 : 0);
  const auto decode = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  for (std::uint32_t block = 0; block < blocks; ++block) {
    const bool is_there = TIFFGetStrileByteCount(tiff, first_block + block) > 0;
    check(!is_there || decode(tiff, first_block + block, bytes.get(), block_size) >= 0);
    const std::size_t left = block % across * width;
    const std::size_t top = block / across * height;
    for (std::size_t row = top; row < std::min(all_rows, top + height); ++row) {
      take({row * all_columns + left, std::min(width, all_columns - left),
            is_there ? samples + (row - top) * row_size : nullptr, pixel_bits / 8});
    }
  }
}

}  // namespace wayside
