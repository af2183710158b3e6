#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>

namespace impinge::detail {

/// Starts to bring the first `bytes` of `object` into the cache. A large world's time goes on waiting for memory, and
/// this lets the waits overlap.
template <typename T>
[[gnu::always_inline]] inline void prefetch(const T& object, std::size_t bytes = sizeof(T)) {
  constexpr std::size_t cache_line = 64;
  const char* start = reinterpret_cast<const char*>(&object);
  for (std::size_t offset = 0; offset < bytes; offset += cache_line) hwy::Prefetch(start + offset);
  if (bytes > alignof(T)) hwy::Prefetch(start + bytes - 1);
  // GCC drops the calls to a function that only prefetches, taking it for one without effect. This emits nothing.
  std::atomic_signal_fence(std::memory_order_acq_rel);
}

}  // namespace impinge::detail
