#pragma once

#include <bit>
#include <span>
#include <string_view>
#include <type_traits>

#include "runtime/geometry/random.hpp"

namespace wayside {

/// A running hash of values, in order. A later build compares it to tell whether they have changed.
class Digest {
 public:
  template <class... Things>
  explicit Digest(const Things&... things) {
    add(things...);
  }

  /// Numbers, texts, and runs of numbers such as vectors.
  template <class... Things>
  Digest& add(const Things&... things) {
    (add_one(things), ...);
    return *this;
  }

  Digest& add_bytes(const void* bytes, std::size_t size) {
    key_ = mix_keys(key_, hash_text({static_cast<const char*>(bytes), size}));
    return *this;
  }

  [[nodiscard]] Key key() const { return key_; }

 private:
  template <class Thing>
  void add_one(const Thing& thing) {
    if constexpr (std::is_floating_point_v<Thing>) {
      key_ = mix_keys(key_, std::bit_cast<Key>(static_cast<double>(thing)));
    } else if constexpr (std::is_integral_v<Thing> || std::is_enum_v<Thing>) {
      key_ = mix_keys(key_, static_cast<Key>(thing));
    } else if constexpr (std::is_convertible_v<Thing, std::string_view>) {
      key_ = mix_keys(key_, hash_text(thing));
    } else {
      add_bytes(thing.data(), static_cast<std::size_t>(thing.size()) * sizeof(*thing.data()));
    }
  }

  Key key_ = 0;
};

}  // namespace wayside
