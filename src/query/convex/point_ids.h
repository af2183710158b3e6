#pragma once

#include <algorithm>
#include <cstdint>

// A point's id is made of a code from each shape, which names a corner, an edge or the inside of a face.

namespace impinge::detail::narrow {

inline constexpr std::uint32_t inside_code = 0;

constexpr std::uint32_t corner_code(std::uint32_t corner) { return corner + 1; }

constexpr std::uint32_t edge_code(std::uint32_t from, std::uint32_t to) {
  return (std::min(from, to) + 1) * 0x632be5abU + (std::max(from, to) + 1) * 0x85ebca6bU;
}

constexpr std::uint32_t point_id(std::uint32_t code_a, std::uint32_t code_b) { return code_a * 0x9e3779b1U + code_b; }

}  // namespace impinge::detail::narrow
