#include "runtime/formats/images.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>

#include "runtime/geometry/chance.hpp"
#include "runtime/schema/diagnostic.hpp"

namespace wayside {

std::string encode_png(std::span<const std::uint8_t> pixels, int width, int channels) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(width);
  image.height =
      static_cast<png_uint_32>(pixels.size() / image.width / static_cast<std::size_t>(channels));
  image.format = channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw Problem(fmt::format("cannot encode a PNG: {}", image.message));
  }
  bytes.resize(size);
  return bytes;
}

Texture make_texture(std::string bytes, std::string_view stem, std::string_view shown_name) {
  const bool is_png = bytes.starts_with("\x89PNG\r\n\x1a\n");
  if (!is_png && !bytes.starts_with("\xff\xd8\xff")) {
    throw Problem(
        fmt::format("{} is not a PNG or JPEG image, which are all that glTF holds", shown_name));
  }
  if (bytes.rfind(is_png ? "IEND\xae\x42\x60\x82" : "\xff\xd9") == std::string::npos) {
    throw Problem(fmt::format("{} is cut short", shown_name));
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
