#pragma once

#include "runtime/formats/gltf/chunk.hpp"

namespace wayside {

/// The textures that chunks use, each once, in the order of first use.
std::vector<const Texture*> textures_of(std::span<const ChunkContents> chunks);

/// The start of a `.glb`, up to its binary data. That must follow: each chunk's streams in order,
/// then `glb_tail`. Throws an `Error` if the file would pass the format's 4 GiB. Textures other
/// than decals are files beside it, unless it is `self_contained`.
std::string glb_head(std::span<const ChunkContents> chunks, bool self_contained);
std::vector<std::string_view> glb_tail(std::span<const ChunkContents> chunks, bool self_contained);

/// All of one chunk's file.
std::string glb_of(const Chunk& chunk, bool self_contained);

/// Throws an `Error` with advice if this is more than the 4 GiB that a `.glb` can hold.
void check_glb_size(std::size_t bytes);

}  // namespace wayside
