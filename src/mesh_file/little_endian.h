#pragma once

#include <bit>
#include <cstring>
#include <string>

namespace impinge::detail::mesh_file {

static_assert(std::endian::native == std::endian::little, "STL and GLB are read in the processor's byte order");

template <typename Number>
Number load(const char* bytes) {
  Number value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename Number>
void store(std::string& bytes, Number value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace impinge::detail::mesh_file
