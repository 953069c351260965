#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <vector>

namespace wayside {

/// Memory for the values of a kernel. Nothing is freed alone; `reset` reuses it all.
class Arena final : public std::pmr::memory_resource {
 public:
  static constexpr std::size_t limit = std::size_t{1} << 30U;  // bytes

  /// The items are not initialised.
  template <class T>
  std::span<T> array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    return {static_cast<T*>(take(count * sizeof(T))), count};
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> kept = array<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), kept.begin());
    return kept;
  }

  template <class T>
  T* make(T value) {
    return std::construct_at(array<T>(1).data(), std::move(value));
  }

  void reset() {
    blocks_used_ = 0;
    free_ = {};
  }

 private:
  static constexpr std::size_t alignment = alignof(std::max_align_t);

  struct Block {
    std::unique_ptr<std::byte[]> bytes;  // NOLINT(*-avoid-c-arrays): left uninitialised
    std::size_t size;
  };

  void* take(std::size_t bytes) {
    bytes = (bytes + alignment - 1) / alignment * alignment;
    if (bytes > free_.size()) next_block(bytes);
    void* start = free_.data();
    free_ = free_.subspan(bytes);
    return start;
  }
  void next_block(std::size_t at_least);

  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override { return take(bytes); }
  void do_deallocate(void* /*start*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::vector<Block> blocks_;
  std::size_t blocks_used_ = 0;
  std::span<std::byte> free_;
};

}  // namespace wayside
