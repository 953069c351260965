#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace wayside {

/// A set of the first `count` values of an enum. Unlike `std::bitset`, it works in constants.
template <class Enum, std::size_t count>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) insert(member);
  }

  static constexpr EnumSet all() {
    EnumSet set;
    for (std::size_t i = 0; i < count; ++i) set.insert(static_cast<Enum>(i));
    return set;
  }

  constexpr void insert(Enum member) { words_[word_of(member)] |= bit_of(member); }

  constexpr EnumSet& operator|=(const EnumSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }

  [[nodiscard]] constexpr EnumSet without(const EnumSet& other) const {
    EnumSet rest = *this;
    for (std::size_t i = 0; i < words_.size(); ++i) rest.words_[i] &= ~other.words_[i];
    return rest;
  }

  [[nodiscard]] constexpr bool contains(Enum member) const {
    return (words_[word_of(member)] & bit_of(member)) != 0;
  }
  [[nodiscard]] constexpr bool intersects(const EnumSet& other) const {
    return without(other) != *this;
  }
  [[nodiscard]] constexpr bool empty() const { return *this == EnumSet(); }
  constexpr bool operator==(const EnumSet&) const = default;

  /// In the enum's order.
  [[nodiscard]] std::vector<Enum> members() const {
    std::vector<Enum> found;
    for (std::size_t i = 0; i < count; ++i) {
      if (contains(static_cast<Enum>(i))) found.push_back(static_cast<Enum>(i));
    }
    return found;
  }

 private:
  using Word = std::uint32_t;
  static constexpr std::size_t word_bits = 32;

  static constexpr std::size_t word_of(Enum member) {
    return static_cast<std::size_t>(member) / word_bits;
  }
  static constexpr Word bit_of(Enum member) {
    return Word{1} << (static_cast<std::size_t>(member) % word_bits);
  }

  std::array<Word, (count + word_bits - 1) / word_bits> words_ = {};
};

}  // namespace wayside
