#pragma once

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>
#include <vector>

// Lists that last for one query. `std::pmr` would do, but for the virtual calls, which show in the contacts of a step.

namespace impinge::detail {

/// Hands out a buffer from front to back, and then memory from the heap. It frees all at once, when it ends.
class Scratch {
 public:
  static constexpr std::size_t alignment = alignof(std::max_align_t);

  explicit Scratch(std::span<std::byte> buffer) : left_(buffer) {}

  void* take(std::size_t bytes) {
    bytes = (bytes + alignment - 1) / alignment * alignment;
    if (bytes <= left_.size()) [[likely]] {
      return std::exchange(left_, left_.subspan(bytes)).data();
    }
    return (heap_ ? *heap_ : heap_.emplace(std::pmr::new_delete_resource())).allocate(bytes);
  }

 private:
  std::span<std::byte> left_;
  std::optional<std::pmr::monotonic_buffer_resource> heap_;
};

template <std::size_t Bytes>
class StackScratch : public Scratch {
 public:
  StackScratch() : Scratch({buffer_, Bytes}) {}

 private:
  alignas(alignment) std::byte buffer_[Bytes];
};

template <typename Item>
struct ScratchAllocator {
  using value_type = Item;

  ScratchAllocator(Scratch* from) : scratch(from) {}  // NOLINT(google-explicit-constructor): as `std::pmr`'s is
  template <typename Other>
  explicit ScratchAllocator(const ScratchAllocator<Other>& other) : scratch(other.scratch) {}

  Item* allocate(std::size_t count) {
    static_assert(alignof(Item) <= Scratch::alignment);
    return static_cast<Item*>(scratch->take(count * sizeof(Item)));
  }
  void deallocate(Item* /*items*/, std::size_t /*count*/) {}

  friend bool operator==(const ScratchAllocator&, const ScratchAllocator&) = default;

  Scratch* scratch;
};

template <typename Item>
using ScratchList = std::vector<Item, ScratchAllocator<Item>>;

}  // namespace impinge::detail
