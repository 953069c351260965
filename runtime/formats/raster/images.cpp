#include "runtime/formats/raster/images.hpp"

#include <fmt/format.h>
#include <png.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "runtime/geometry/random.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

namespace {

constexpr std::string_view png_start = "\x89PNG\r\n\x1a\n";
constexpr std::string_view png_end = "IEND\xae\x42\x60\x82";

const stbi_uc* for_stb(std::string_view bytes) {
  return static_cast<const stbi_uc*>(static_cast<const void*>(bytes.data()));
}

std::string write_png(const void* pixels, int width, int height, png_uint_32 format) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  image.format = format;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, nullptr) == 0) {
    throw Error(fmt::format("cannot encode a PNG: {}", image.message));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string encode_png(std::span<const std::uint8_t> pixels, int width, int channels) {
  return write_png(pixels.data(), width, static_cast<int>(pixels.size()) / width / channels,
                   channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB);
}

std::string encode_grey_png(const GreyImage& image) {
  return write_png(image.bytes.data(), image.width, image.height,
                   image.bits == 8 ? PNG_FORMAT_GRAY : PNG_FORMAT_LINEAR_Y);
}

GreyImage decode_grey_png(std::string_view bytes, std::string_view shown_name) {
  const auto refuse = [&](std::string_view why) {
    throw Error(fmt::format("{} {}", shown_name, why));
  };
  if (!bytes.starts_with(png_start)) refuse("is not a PNG image");
  if (bytes.rfind(png_end) == std::string::npos) refuse("is cut short");
  const auto size = static_cast<int>(bytes.size());
  GreyImage image;
  int channels = 0;
  constexpr double best_deflate = 1032 * 8;  // pixels for each byte
  if (stbi_info_from_memory(for_stb(bytes), size, &image.width, &image.height, &channels) == 0 ||
      static_cast<double>(image.width) * image.height > best_deflate * size)
    refuse("is damaged, or claims more pixels than it can hold");
  image.bits = stbi_is_16_bit_from_memory(for_stb(bytes), size) != 0 ? 16 : 8;
  channels = channels < 3 ? 1 : 3;
  const auto decode = [&](auto load) {
    int own_channels = 0;
    const std::unique_ptr<void, decltype(&stbi_image_free)> owner(
        load(for_stb(bytes), size, &image.width, &image.height, &own_channels, channels),
        stbi_image_free);
    if (!owner) refuse(fmt::format("is damaged: {}", stbi_failure_reason()));
    const auto width = static_cast<std::size_t>(image.bits / 8);
    image.bytes.resize(width * static_cast<std::size_t>(image.width) *
                       static_cast<std::size_t>(image.height));
    const auto* pixel = static_cast<const char*>(owner.get());
    for (std::size_t at = 0; at < image.bytes.size();
         at += width, pixel += width * static_cast<std::size_t>(channels)) {
      if (channels == 3 && !std::equal(pixel, pixel + 2 * width, pixel + width))
        refuse("is in colour, but a heightmap is grey");
      std::copy_n(pixel, width, &image.bytes[at]);
    }
  };
  if (image.bits == 16) {
    decode(stbi_load_16_from_memory);
  } else {
    decode(stbi_load_from_memory);
  }
  return image;
}

std::string encode_png(std::span<const LinearRgb> pixels, int width) {
  constexpr std::size_t levels = 1 << 13;
  static const std::vector<std::uint8_t> encoded = [] {
    std::vector<std::uint8_t> table(levels + 1);
    for (std::size_t i = 0; i <= levels; ++i)
      table[i] = static_cast<std::uint8_t>(to_colour({0, 0, static_cast<float>(i) / levels}));
    return table;
  }();
  std::vector<std::uint8_t> bytes;
  bytes.reserve(3 * pixels.size());
  for (const LinearRgb& pixel : pixels) {
    for (const float value : pixel)
      bytes.push_back(
          encoded[static_cast<std::size_t>(value > 0 ? std::min(value, 1.0F) * 2 * levels + 1 : 0) /
                  2]);
  }
  return encode_png(bytes, width, 3);
}

Image::Image(const Texture& texture, std::string_view shown_name) : repeats_(!texture.is_decal) {
  constexpr double pixel_limit = 16384.0 * 16384.0;
  const auto* bytes = for_stb(texture.bytes);
  const auto size = static_cast<int>(texture.bytes.size());
  int channels = 0;
  const bool fits = stbi_info_from_memory(bytes, size, &width_, &height_, &channels) != 0 &&
                    static_cast<double>(width_) * height_ <= pixel_limit;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> decoded(
      fits ? stbi_load_from_memory(bytes, size, &width_, &height_, &channels, 4) : nullptr,
      stbi_image_free);
  if (!decoded)
    throw Error(fmt::format("{} is damaged, or has more pixels than 16384 x 16384", shown_name));
  pixels_.resize(static_cast<std::size_t>(width_) * static_cast<std::size_t>(height_));
  std::memcpy(pixels_.data(), decoded.get(), 4 * pixels_.size());
}

template <class Read>
auto Image::filtered(double u, double v, bool repeats, const Read& read) const {
  const double x = (repeats ? u - std::floor(u) : std::clamp(u, 0.0, 1.0)) * width_ - 0.5;
  const double y = (repeats ? v - std::floor(v) : std::clamp(v, 0.0, 1.0)) * height_ - 0.5;
  const auto pixel = [&](int right, int down) {
    const auto held = [&](double at, int step, int size) {
      const int index = static_cast<int>(std::floor(at)) + step;
      return static_cast<std::size_t>(repeats ? (index + size) % size
                                              : std::clamp(index, 0, size - 1));
    };
    return read(pixels_[held(y, down, height_) * static_cast<std::size_t>(width_) +
                        held(x, right, width_)]);
  };
  const auto across = static_cast<float>(x - std::floor(x));
  return blend(blend(pixel(0, 0), pixel(1, 0), across), blend(pixel(0, 1), pixel(1, 1), across),
               static_cast<float>(y - std::floor(y)));
}

LinearRgb Image::light(double u, double v) const {
  return filtered(u, v, repeats_, [](const auto& rgba) {
    return to_linear(static_cast<Colour>(rgba[0] * 65536 + rgba[1] * 256 + rgba[2]));
  });
}

float Image::coverage(double u, double v) const {
  return filtered(u, v, false, [](const auto& rgba) {
    return LinearRgb{static_cast<float>((rgba[0] + rgba[1] + rgba[2]) * rgba[3]) / (3 * 255 * 255)};
  })[0];
}

Texture make_texture(std::string bytes, std::string_view stem, std::string_view shown_name) {
  const bool is_png = bytes.starts_with(png_start);
  if (!is_png && !bytes.starts_with("\xff\xd8\xff")) {
    throw Error(
        fmt::format("{} is not a PNG or JPEG image, which are all that glTF holds", shown_name));
  }
  if (bytes.rfind(is_png ? png_end : "\xff\xd9") == std::string::npos) {
    throw Error(fmt::format("{} is cut short", shown_name));
  }
  std::string plain(stem.substr(0, 60));
  std::ranges::replace_if(
      plain,
      [](char c) { return (c < '0' || c > '9') && (c < 'A' || c > 'Z') && (c < 'a' || c > 'z'); },
      '_');
  return {fmt::format("{}_{:012x}.{}", plain, hash_text(bytes) >> 16U, is_png ? "png" : "jpg"),
          is_png ? "image/png" : "image/jpeg", std::move(bytes)};
}

}  // namespace wayside
