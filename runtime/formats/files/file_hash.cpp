#include "runtime/formats/files/file_hash.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <charconv>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "runtime/formats/files/files.hpp"

namespace wayside {

Key hash_pieces(std::span<const std::string_view> pieces) {
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  for (const std::string_view piece : pieces)
    XXH3_64bits_update(&state, piece.data(), piece.size());
  return XXH3_64bits_digest(&state);
}

Key hash_file(const std::filesystem::path& file) {
  const File input(file, O_RDONLY | O_NONBLOCK, file.string());
  const std::size_t size = input.size();
  constexpr std::size_t block_size = std::size_t{1} << 17U;  // stays in the processor's cache
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  std::string block;
  for (std::size_t offset = 0; offset < size; offset += block_size) {
    block.resize(std::min(block_size, size - offset));
    input.read_at(offset, block);
    XXH3_64bits_update(&state, block.data(), block.size());
  }
  return XXH3_64bits_digest(&state);
}

std::string hash_to_text(Key hash) { return fmt::format("{:016x}", hash); }

Key hash_from_text(std::string_view text) {
  Key hash = 0;
  std::from_chars(text.data(), text.data() + text.size(), hash, 16);
  return hash;
}

}  // namespace wayside
