#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace impinge::detail {

/// Union-find with path halving (Tarjan and van Leeuwen, "Worst-case analysis of set union algorithms", 1984).
/// A set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count = 0) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  std::uint32_t add() { return parent_.emplace_back(static_cast<std::uint32_t>(parent_.size())); }

  /// Makes `member` a set of its own, growing to hold it. Every member that is then used must be reset as well.
  void reset(std::uint32_t member) {
    while (member >= parent_.size()) add();
    parent_[member] = member;
  }

  std::uint32_t find(std::uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  /// Returns whether the two were apart.
  bool join(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parent_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace impinge::detail
