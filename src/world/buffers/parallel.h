#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <vector>

#include "impinge/base/executor.h"

namespace impinge::detail {

/// Calls `task(first, end)` for consecutive ranges of at most `chunk` numbers that cover those below `count`.
template <typename Task>
void for_each_range(const Executor& executor, std::size_t count, std::size_t chunk, Task task) {
  if (count == 0) return;
  if (count <= chunk) return task(std::size_t{0}, count);
  executor.for_each((count + chunk - 1) / chunk,
                    [&](std::size_t i) { task(i * chunk, std::min(count, (i + 1) * chunk)); });
}

/// Raises a count that other threads may be raising, and returns its value before. Unlike `std::atomic`, a plain number
/// lets its owner be copied.
inline std::size_t fetch_add(std::size_t& count, std::size_t amount) {
  return std::atomic_ref(count).fetch_add(amount, std::memory_order_relaxed);
}

/// A list that threads append to, in no particular order. It never grows under them: what does not fit is counted, so
/// that the caller can make room and run them again.
template <typename T>
class SharedList {
 public:
  /// Empties the list, with room for `expected` items and for all that were pushed last time.
  void reset(std::size_t expected) {
    const std::size_t wanted = std::max(expected, count_);
    if (wanted > items_.size()) items_.resize(2 * wanted);
    count_ = 0;
  }

  /// One thread's way into the list. It passes its items on in runs, as the shared count is slow to raise.
  class Writer {
   public:
    explicit Writer(SharedList& list) : list_(list) {}
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer() { flush(); }

    void push(const T& item) {
      held_[count_++] = item;
      if (count_ == held_.size()) flush();
    }

   private:
    void flush() {
      const std::size_t place = fetch_add(list_.count_, count_);
      if (place + count_ <= list_.items_.size()) std::copy_n(held_.data(), count_, list_.items_.data() + place);
      count_ = 0;
    }

    SharedList& list_;
    std::array<T, 64> held_{};
    std::size_t count_ = 0;
  };

  std::size_t room() const { return items_.size(); }
  bool overflowed() const { return count_ > items_.size(); }

  /// The list must not have overflowed.
  std::span<T> items() { return {items_.data(), count_}; }

 private:
  std::vector<T> items_;
  std::size_t count_ = 0;
};

}  // namespace impinge::detail
