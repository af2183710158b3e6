#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ifc/step/characters.h"

// Most of a model's text is digits. Entity numbers and whole parts are short and much alike in length, so a plain loop
// is predicted well. Fractions are long and uneven, and are taken eight digits at a time, by SWAR (SIMD within a
// register) as in Lemire, "Number Parsing at a Gigabyte per Second" (2021).

namespace impinge::detail::spf {

static_assert(std::endian::native == std::endian::little, "the first character must be a word's lowest byte");

/// The NULs that follow a file's text, so that whole words can be read at its end.
inline constexpr std::size_t text_padding = 16;

/// Any number of this many digits fits 64 bits.
inline constexpr std::ptrdiff_t max_whole_digits = 19;

inline constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, max_whole_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

template <typename Char>
inline Char* skip_digits(Char* at) {
  while (is_digit(*at)) ++at;
  return at;
}

/// Appends the digits at `at` to `number`, which wraps round if they are too many, and returns their end.
template <typename Char>
inline Char* read_digits(Char* at, std::uint64_t& number) {
  for (; is_digit(*at); ++at) number = 10 * number + static_cast<std::uint64_t>(*at - '0');
  return at;
}

inline std::uint64_t word_at(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

/// The eight characters at `at`, with each digit turned into its value and all else into more than 9.
inline std::uint64_t digit_values(const char* at) { return word_at(at) ^ 0x3030303030303030; }

/// How many digits `values` starts with. Adding 0x76 sets the top bit of a byte that is more than 9.
inline unsigned leading_digits(std::uint64_t values) {
  return static_cast<unsigned>(std::countr_zero((values | (values + 0x7676767676767676)) & 0x8080808080808080)) / 8;
}

/// Like `skip_digits`.
template <typename Char>
inline Char* skip_fraction(Char* at) {
  for (;; at += 8) {
    if (const unsigned count = leading_digits(digit_values(at)); count < 8) return at + count;
  }
}

/// Like `read_digits`.
template <typename Char>
inline Char* read_fraction(Char* at, std::uint64_t& number) {
  for (;; at += 8) {
    std::uint64_t values = digit_values(at);
    const unsigned count = leading_digits(values);
    if (count == 0) return at;
    // Neighbours are joined into pairs, then fours, then all eight.
    values <<= 64 - 8 * count;
    values = (10 * values + (values >> 8U)) & 0x00FF00FF00FF00FF;
    values = (100 * values + (values >> 16U)) & 0x0000FFFF0000FFFF;
    values = (10'000 * values + (values >> 32U)) & 0xFFFFFFFF;
    number = number * powers_of_ten[count] + values;
    if (count < 8) return at + count;
  }
}

}  // namespace impinge::detail::spf
