#pragma once

#include <span>

#include "runtime/geometry/material.hpp"

namespace wayside {

/// A PNG of 8-bit sRGB pixels with 1 (grey) or 3 channels, the top row first.
std::string encode_png(std::span<const std::uint8_t> pixels, int width, int channels);

/// Takes a PNG or JPEG file's bytes, and names them after `stem` and their hash. Throws a
/// `Problem` about `shown_name` if they are neither, or are cut short.
Texture make_texture(std::string bytes, std::string_view stem, std::string_view shown_name);

}  // namespace wayside
