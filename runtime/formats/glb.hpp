#pragma once

#include "runtime/formats/chunk.hpp"

namespace wayside {

/// The textures that chunks use, each once, in the order of first use.
std::vector<const Texture*> textures_of(std::span<const ChunkContents> chunks);

/// The start of a `.glb`, up to its binary data. That must follow: each chunk's streams in order,
/// then `glb_tail`. Throws a `Problem` if the file would pass the format's 4 GiB. Textures other
/// than decals are files beside it, unless it is `self_contained`.
std::string glb_head(std::span<const ChunkContents> chunks, bool self_contained);
std::vector<std::string_view> glb_tail(std::span<const ChunkContents> chunks, bool self_contained);

}  // namespace wayside
