#pragma once

#include "runtime/formats/chunk.hpp"

namespace wayside {

/// The textures that chunks use, each once, in the order of first use.
std::vector<const Texture*> textures_of(std::span<const ChunkContents> chunks);

/// The start of a `.glb`, up to its binary data. That must follow: each chunk's streams in order,
/// then, if they are `embedded`, `textures_of` the chunks, each padded by `padding_after`.
/// Throws a `Problem` if the file would pass the format's 4 GiB.
std::string glb_head(std::span<const ChunkContents> chunks, bool embedded);

/// Zeros up to a multiple of four bytes.
inline std::string_view padding_after(std::string_view bytes) {
  return {"\0\0\0", (4 - bytes.size() % 4) % 4};
}

}  // namespace wayside
