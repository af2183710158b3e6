#pragma once

#include <cstdint>
#include <vector>

#include "base/assertion.h"

namespace impinge::detail::ifc::geometry {

/// A small, fast map from entities' indices to numbers. Finding the shared points of a B-rep is its inner loop.
/// It is open addressing with linear probing and Fibonacci hashing (Knuth, The Art of Computer Programming, 6.4).
class IndexMap {
 public:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  /// The number kept for `key`, or `absent`. The reference holds until the next call.
  std::uint32_t& operator[](std::uint32_t key) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slot_for(key);
    if (slot.key == absent) {
      slot.key = key;
      ++size_;
    }
    return slot.value;
  }

 private:
  struct Slot {
    std::uint32_t key = absent;
    std::uint32_t value = absent;
  };

  Slot& slot_for(std::uint32_t key) {
    IMPINGE_ASSERT(key != absent && size_ < slots_.size());
    std::size_t i = (key * 0x9E3779B97F4A7C15) >> 32U;
    for (;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.key == key || slot.key == absent) return slot;
    }
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 64 : 4 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.key != absent) slot_for(slot.key) = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t size_ = 0;
};

}  // namespace impinge::detail::ifc::geometry
