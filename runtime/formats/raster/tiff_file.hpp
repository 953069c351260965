#pragma once

#include <tiffio.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "runtime/schema/source.hpp"

namespace wayside {

/// Those of OGC GeoTIFF 1.1, and two of GDAL's.
enum class GeoTag : std::uint32_t {
  pixel_scale = 33550,
  tie_points = 33922,
  transformation = 34264,
  key_directory = 34735,
  key_numbers = 34736,
  key_texts = 34737,
  metadata = 42112,
  nodata = 42113,
};

/// A TIFF, which is open at one of its images. Throws an `Error` that names the file.
class TiffFile {
 public:
  /// Samples of one band that follow each other in a row.
  struct Run {
    std::size_t first;  ///< Counted row by row through the image.
    std::size_t count;
    const char* bytes;   ///< In this machine's order; null where the file leaves them out.
    std::size_t stride;  ///< In bytes; 0 if samples are smaller than that.
  };

  TiffFile(const std::filesystem::path& file, Sources& sources);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag) const {
    T value = {};
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  template <class T, class Tag>
  [[nodiscard]] std::span<const T> list(Tag tag) const {
    std::uint16_t count = 0;
    const T* items = nullptr;
    TIFFGetField(tiff_.get(), static_cast<std::uint32_t>(tag), &count, &items);
    return {items, count};
  }

  [[nodiscard]] std::string_view text(GeoTag tag) const;
  [[nodiscard]] std::size_t columns() const { return field<std::uint32_t>(TIFFTAG_IMAGEWIDTH); }
  [[nodiscard]] std::size_t rows() const { return field<std::uint32_t>(TIFFTAG_IMAGELENGTH); }
  [[nodiscard]] int bits() const { return field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE); }

  /// Strip by strip or tile by tile, from the top.
  void read_band(std::uint16_t band, const std::function<void(const Run&)>& take);

  /// Moves on to the image that is the first one's mask, if there is one.
  bool find_mask();

  [[noreturn]] void refuse(std::string_view why) const;

 private:
  void check(bool has_succeeded) const;

  std::string name_;
  std::size_t size_;
  std::string errors_;
  bool lacks_values_ = false;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace wayside
