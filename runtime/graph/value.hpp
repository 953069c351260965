#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/graph/arena.hpp"
#include "runtime/schema/source.hpp"

namespace wayside {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Any value of the language in eight bytes. The graph's types say how to read it: small things
/// are held here, the rest are addresses in an arena.
class Value {
 public:
  Value() = default;

  static Value none() { return std::bit_cast<Value>(~std::uint64_t{0}); }

  template <class T>
  static constexpr bool is_inline =
      std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_pointer_v<T>;

  template <class T>
  requires is_inline<T>
  static Value of(T small) {
    if constexpr (std::is_pointer_v<T> || std::is_same_v<T, std::uint64_t>) {
      return std::bit_cast<Value>(small);
    } else if constexpr (std::is_enum_v<T>) {
      return of(static_cast<std::uint64_t>(small));
    } else {
      return std::bit_cast<Value>(static_cast<double>(small));
    }
  }

  template <class T>
  static Value of(T value, Arena& arena) {
    if constexpr (std::is_same_v<T, Value>) {
      return value;
    } else if constexpr (is_inline<T>) {
      return of(value);
    } else {
      return of(arena.make(std::move(value)));
    }
  }

  /// `std::uint64_t` is a random key; every other arithmetic type is a number.
  template <class T>
  [[nodiscard]] decltype(auto) as() const {
    if constexpr (std::is_same_v<T, Value>) {
      return Value(*this);
    } else if constexpr (is_optional<T>) {
      return is_none() ? T() : T(as<typename T::value_type>());
    } else if constexpr (std::is_pointer_v<T>) {
      return is_none() ? T() : std::bit_cast<T>(bits_);
    } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, std::uint64_t>) {
      return static_cast<T>(bits_);
    } else if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<T>(std::bit_cast<double>(bits_));
    } else {
      return *std::bit_cast<const T*>(bits_);
    }
  }

  [[nodiscard]] double number() const { return as<double>(); }
  [[nodiscard]] bool is_none() const { return *this == none(); }
  bool operator==(const Value&) const = default;

 private:
  std::uint64_t bits_;
};

using List = std::span<const Value>;

struct Range {
  double low;
  double high;
};

struct Text {
  std::string_view text;
  const Source* source;  ///< As a file name, the text is relative to this source's folder.

  /// Whether its source may read the file that it names.
  [[nodiscard]] bool is_permitted_file() const;
  /// Throws an `Error` unless it may.
  [[nodiscard]] std::filesystem::path file() const;
};

/// A value for each row of a batch, or one value for them all.
class Column {
 public:
  Column() = default;
  static Column uniform(const Value* value) { return {value, 0}; }
  static Column varying(List values) { return {values.data(), 1}; }

  Value operator[](std::size_t row) const { return values_[row * step_]; }
  [[nodiscard]] bool is_uniform() const { return step_ == 0; }

 private:
  Column(const Value* values, std::size_t step) : values_(values), step_(step) {}

  const Value* values_ = nullptr;
  std::size_t step_ = 0;
};

/// The most items in a list, and the most turns of a loop.
inline constexpr double list_limit = 10'000'000;

}  // namespace wayside
