#pragma once

#include <span>
#include <vector>

#include "runtime/geometry/material.hpp"

namespace wayside {

/// A PNG of 8-bit sRGB pixels with 1 (grey) or 3 channels, the top row first.
std::string encode_png(std::span<const std::uint8_t> pixels, int width, int channels);
std::string encode_png(std::span<const LinearRgb> pixels, int width);

/// Samples of 8 or 16 bits in the machine's byte order, the top row first.
struct GreyImage {
  int width = 0;
  int height = 0;
  int bits = 0;
  std::string bytes = {};
};

/// Throws an `Error` about `shown_name` if it is damaged, too large or in colour.
GreyImage decode_grey_png(std::string_view bytes, std::string_view shown_name);
std::string encode_grey_png(const GreyImage& image);

/// Takes a PNG or JPEG file's bytes, and names them after `stem` and their hash. Throws an
/// `Error` about `shown_name` if they are neither, or are cut short.
Texture make_texture(std::string bytes, std::string_view stem, std::string_view shown_name);

/// A decoded texture. `u` runs to the right and `v` down, each from 0 to 1.
class Image {
 public:
  /// Throws an `Error` about `shown_name` if it is damaged.
  Image(const Texture& texture, std::string_view shown_name);

  /// Filtered, and repeating unless the texture is a decal.
  [[nodiscard]] LinearRgb light(double u, double v) const;
  /// As a mask: 1 where it is white and opaque, 0 where it is black or clear.
  [[nodiscard]] float coverage(double u, double v) const;

 private:
  template <class Read>
  auto filtered(double u, double v, bool repeats, const Read& read) const;

  int width_ = 0;
  int height_ = 0;
  bool repeats_;
  std::vector<std::array<std::uint8_t, 4>> pixels_;
};

}  // namespace wayside
