#pragma once

#include <span>

#include "spatial/tree_builder.h"

// How a branch of a tree is cut in two. Each split reorders the entries, and returns how many go to the first part.

namespace impinge::detail {

using Entries = std::span<TreeEntry>;

/// By the surface area heuristic, for nodes or packs of `Width`, which is 4 or 8.
template <std::size_t Width>
std::size_t split_entries(Entries entries);

/// For a branch that has grown too deep.
std::size_t split_in_half(Entries entries);

/// The place of each of the first `count` keys once they are sorted. Counting has no branch to mispredict.
template <std::size_t Size>
std::array<int, Size> ranks_of(const std::array<float, Size>& keys, std::size_t count = Size) {
  std::array<int, Size> ranks{};
  for (int i = 0; i < static_cast<int>(count); ++i) {
    const float key = keys[i];
    for (int j = 0; j < static_cast<int>(Size); ++j) {
      ranks[j] += static_cast<int>(key < keys[j]) | (static_cast<int>(key == keys[j]) & static_cast<int>(i < j));
    }
  }
  return ranks;
}

}  // namespace impinge::detail
