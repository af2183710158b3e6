#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace impinge::detail {

/// A value that the first thread to ask for it computes.
template <typename T>
class Lazy {
 public:
  template <typename Compute>
  const T& get(const Compute& compute) const {
    // `call_once` takes several nanoseconds even when it has nothing to do.
    if (!is_ready_.load(std::memory_order_acquire)) [[unlikely]] {
      std::call_once(once_, [&] { value_.emplace(compute()); });
      is_ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> is_ready_ = false;
  mutable std::once_flag once_;
  mutable std::optional<T> value_;
};

}  // namespace impinge::detail
