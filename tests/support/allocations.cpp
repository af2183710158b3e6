#include "support/allocations.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocations_made = 0;

void* counted_allocation(std::size_t size, std::size_t alignment) {
  ++allocations_made;
  alignment = std::max(alignment, alignof(std::max_align_t));
#ifdef _WIN32
  void* memory = _aligned_malloc(std::max<std::size_t>(size, 1), alignment);
#else
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, size) != 0) memory = nullptr;
#endif
  if (memory == nullptr) std::abort();
  return memory;
}

void release_allocation(void* memory) {
#ifdef _WIN32
  _aligned_free(memory);
#else
  std::free(memory);
#endif
}

}  // namespace

std::size_t impinge::testing::allocation_count() { return allocations_made; }

// Kept out of line, or the compiler takes `free` after `new` for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size) { return counted_allocation(size, 1); }
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted_allocation(size, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { release_allocation(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { release_allocation(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t) noexcept { release_allocation(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  release_allocation(memory);
}
