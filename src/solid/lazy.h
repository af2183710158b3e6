#pragma once

#include <mutex>
#include <optional>

namespace impinge {

/// A value that the first thread to ask for it computes.
template <typename T>
class Lazy {
 public:
  template <typename Compute>
  const T& get(const Compute& compute) const {
    std::call_once(once_, [&] { value_.emplace(compute()); });
    return *value_;
  }

 private:
  mutable std::once_flag once_;
  mutable std::optional<T> value_;
};

}  // namespace impinge
