#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>

namespace impinge::detail {

/// Starts to bring the first `Bytes` of `object` into the cache. A large world's time goes on waiting for memory, and
/// this lets the waits overlap.
template <std::size_t Bytes, typename T>
[[gnu::always_inline]] inline void prefetch_head(const T& object) {
  constexpr std::size_t cache_line = 64;
  const char* start = reinterpret_cast<const char*>(&object);
#pragma GCC unroll 32
  for (std::size_t offset = 0; offset < Bytes; offset += cache_line) hwy::Prefetch(start + offset);
  if (Bytes > alignof(T)) hwy::Prefetch(start + Bytes - 1);
  // GCC drops the calls to a function that only prefetches, taking it for one without effect. This emits nothing.
  std::atomic_signal_fence(std::memory_order_acq_rel);
}

template <typename T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  prefetch_head<sizeof(T)>(object);
}

}  // namespace impinge::detail
