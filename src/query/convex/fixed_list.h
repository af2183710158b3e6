#pragma once

#include <cstddef>
#include <memory>

namespace impinge::detail::narrow {

/// A list on the stack whose unused places cost nothing. `T` is trivially copyable, and the caller keeps within
/// `Capacity`.
template <typename T, std::size_t Capacity>
class FixedList {
 public:
  FixedList() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  FixedList(const FixedList&) = delete;
  FixedList& operator=(const FixedList&) = delete;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }

  void push_back(const T& item) { std::construct_at(items_ + size_++, item); }
  T pop_back() { return items_[--size_]; }
  void truncate(const T* new_end) { size_ = static_cast<std::size_t>(new_end - items_); }
  void clear() { size_ = 0; }

 private:
  std::size_t size_ = 0;
  union {
    T items_[Capacity];
  };
};

}  // namespace impinge::detail::narrow
