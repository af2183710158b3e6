#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "base/assertion.h"

namespace impinge::detail {

/// A two-level bit set, which is read in rising order however it was filled. The second level marks the words in use,
/// so that a nearly empty set costs next to nothing.
class IndexSet {
 public:
  /// Makes room for the numbers below `count`.
  void grow(std::size_t count) {
    if (count <= 64 * words_.size()) return;
    summary_.resize(count / 2048 + 1);
    words_.resize(64 * summary_.size());
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool contains(std::uint32_t index) const { return (words_[index / 64] & bit(index)) != 0; }

  void insert(std::uint32_t index) {
    size_ += contains(index) ? 0 : 1;
    words_[index / 64] |= bit(index);
    summary_[index / 4096] |= bit(index / 64);
  }

  void erase(std::uint32_t index) {
    size_ -= contains(index) ? 1 : 0;
    words_[index / 64] &= ~bit(index);
    if (words_[index / 64] == 0) summary_[index / 4096] &= ~bit(index / 64);
  }

  void assign(std::uint32_t index, bool is_member) { is_member ? insert(index) : erase(index); }

  /// Makes room for the numbers below `end`, and inserts those from `first` on.
  void insert_range(std::size_t first, std::size_t end) {
    grow(end);
    for (; first < end; ++first) insert(static_cast<std::uint32_t>(first));
  }

  void insert_all(const IndexSet& other) {
    IMPINGE_ASSERT(other.words_.size() <= words_.size());
    other.for_each_word([&](std::uint32_t word) {
      size_ += static_cast<std::size_t>(std::popcount(other.words_[word] & ~words_[word]));
      words_[word] |= other.words_[word];
      summary_[word / 64] |= bit(word);
    });
  }

  void clear() {
    for_each_word([&](std::uint32_t word) {
      words_[word] = 0;
      summary_[word / 64] = 0;
    });
    size_ = 0;
  }

  /// `visit` may erase the number that it is given, and must not otherwise change the set.
  template <typename Visit>
  void for_each(Visit visit) const {
    for_each_word([&](std::uint32_t word) { for_each_bit(words_[word], 64 * word, visit); });
  }

  /// Replaces the content of `list` by the set's.
  void list_into(std::vector<std::uint32_t>& list) const {
    list.clear();
    for_each([&](std::uint32_t index) { list.push_back(index); });
    IMPINGE_ASSERT(list.size() == size_);
  }

 private:
  static std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << (index % 64); }

  template <typename Visit>
  static void for_each_bit(std::uint64_t bits, std::uint32_t base, Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(base + static_cast<std::uint32_t>(std::countr_zero(bits)));
  }

  template <typename Visit>
  void for_each_word(Visit visit) const {
    for (std::uint32_t i = 0; i < summary_.size(); ++i) for_each_bit(summary_[i], 64 * i, visit);
  }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> summary_;
  std::size_t size_ = 0;
};

}  // namespace impinge::detail
