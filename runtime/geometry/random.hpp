#pragma once

// A random number is a hash of identity, so the same thing gets the same one on every machine and
// thread.

#include <cstdint>
#include <string_view>

namespace wayside {

using Key = std::uint64_t;

Key hash_text(std::string_view text);

/// A new key from two. The constants are SplitMix64's (Steele, Lea and Flood, 2014).
constexpr Key mix_keys(Key key, Key with) {
  Key bits = key + (with + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

constexpr Key mix_cell(Key key, std::int64_t column, std::int64_t row) {
  return mix_keys(key, (static_cast<Key>(column) << 32U) + static_cast<Key>(row));
}

/// A uniform random number from 0 up to, but not including, 1.
constexpr double fraction_of(Key key) {
  return static_cast<double>(static_cast<std::int64_t>(key >> 11U)) * 0x1p-53;
}

/// Another such number from the same key for each value of `which`.
constexpr double sample(Key key, Key which) { return fraction_of(mix_keys(key, which)); }

}  // namespace wayside
