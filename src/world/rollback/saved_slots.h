#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "world/buffers/index_set.h"
#include "world/rollback/persistent_array.h"

namespace impinge::detail {

/// One snapshot's copy of an array. What is likely to change again is held in a plain list, which costs one allocation;
/// the rest is shared with other snapshots.
template <typename Item>
class SavedSlots {
 public:
  /// A version with `make(index)` at each of `edited`.
  SavedSlots with(const IndexSet& edited, auto is_lively, auto make) const {
    SavedSlots next;
    std::vector<std::uint32_t> settled;
    next.lively_.reserve(lively_.size() + lively_.size() / 4);
    edited.for_each([&](std::uint32_t index) {
      if (is_lively(index)) return void(next.lively_.emplace_back(index, make(index)));
      settled.push_back(index);
    });
    for (const auto& [index, item] : lively_) {
      if (!edited.contains(index)) settled.push_back(index);
    }
    std::ranges::sort(settled);
    next.settled_ = settled_.with(settled, make);
    return next;
  }

  const Item& operator[](std::uint32_t index) const {
    const auto found = std::ranges::lower_bound(lively_, index, {}, &Entry::first);
    return found != lively_.end() && found->first == index ? found->second : settled_[index];
  }

  /// Marks at least the indices at which the two differ.
  void mark_differences(const SavedSlots& other, IndexSet& marks) const {
    if (&other == this) return;
    settled_.for_each_difference(other.settled_, [&](std::uint32_t index) { marks.insert(index); });
    for (const SavedSlots* slots : {this, &other}) {
      for (const auto& [index, item] : slots->lively_) marks.insert(index);
    }
  }

 private:
  using Entry = std::pair<std::uint32_t, Item>;

  PersistentArray<Item> settled_;  // it may be out of date where `lively_` has an entry
  std::vector<Entry> lively_;      // by rising index
};

}  // namespace impinge::detail
