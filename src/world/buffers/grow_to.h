#pragma once

#include <cstddef>
#include <vector>

namespace impinge::detail {

/// Makes a buffer at least `size` long. It takes room to spare, so that a size that wavers allocates no more.
template <typename T>
void grow_to(std::vector<T>& buffer, std::size_t size, const T& fill = {}) {
  if (size > buffer.capacity()) buffer.reserve(2 * size + 64);
  if (size > buffer.size()) buffer.resize(size, fill);
}

}  // namespace impinge::detail
