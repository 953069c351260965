#include "runtime/graph/arena.hpp"

#include <algorithm>

#include "runtime/schema/diagnostic.hpp"

namespace wayside {

void Arena::next_block(std::size_t at_least) {
  if (blocks_used_ == blocks_.size() || blocks_[blocks_used_].size < at_least) {
    blocks_.resize(blocks_used_);
    std::size_t held = 0;
    for (const Block& block : blocks_) held += block.size;
    if (held + at_least > limit) throw Error("this needs more than 1 GiB of values");
    const std::size_t size = std::max({at_least, held / 2, std::size_t{64} << 10U});
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    blocks_.push_back({std::make_unique_for_overwrite<std::byte[]>(size), size});
  }
  const Block& block = blocks_[blocks_used_++];
  free_ = {block.bytes.get(), block.size};
}

}  // namespace wayside
