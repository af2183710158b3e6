#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <vector>

#include "impinge/base/executor.h"

namespace impinge {

/// Calls `task(first, end)` for consecutive ranges of at most `chunk` numbers that cover those below `count`.
template <typename Task>
void for_each_range(const Executor& executor, std::size_t count, std::size_t chunk, Task task) {
  if (count == 0) return;
  if (count <= chunk) return task(std::size_t{0}, count);
  executor.for_each((count + chunk - 1) / chunk,
                    [&](std::size_t i) { task(i * chunk, std::min(count, (i + 1) * chunk)); });
}

/// A counter that threads may raise at once, and that can be copied while they do not.
class SharedCount {
 public:
  SharedCount() = default;
  SharedCount(const SharedCount& other) : count_(other.value()) {}
  SharedCount& operator=(const SharedCount& other) {
    count_.store(other.value(), std::memory_order_relaxed);
    return *this;
  }

  /// Returns the value before.
  std::size_t add(std::size_t amount) { return count_.fetch_add(amount, std::memory_order_relaxed); }
  std::size_t value() const { return count_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::size_t> count_ = 0;
};

/// A list that threads append to, in no particular order. It never grows under them: what does not fit is counted, so
/// that the caller can make room and run them again.
template <typename T>
class SharedList {
 public:
  /// Empties the list, with room for `expected` items and for all that were pushed last time.
  void reset(std::size_t expected) {
    const std::size_t wanted = std::max(expected, count_.value());
    if (wanted > items_.size()) items_.resize(2 * wanted);
    count_ = {};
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
      const std::size_t place = list_.count_.add(count_);
      if (place + count_ <= list_.items_.size()) std::copy_n(held_.data(), count_, list_.items_.data() + place);
      count_ = 0;
    }

    SharedList& list_;
    std::array<T, 64> held_{};
    std::size_t count_ = 0;
  };

  std::size_t room() const { return items_.size(); }
  bool overflowed() const { return count_.value() > items_.size(); }

  /// The list must not have overflowed.
  std::span<T> items() { return {items_.data(), count_.value()}; }

 private:
  std::vector<T> items_;
  SharedCount count_;
};

}  // namespace impinge
