#pragma once

#include <bit>
#include <cstdint>

#include "spatial/quick_arithmetic.h"

// The same sum for both shapes of a pair at once. Every 64-bit processor has vectors of two doubles, so these need no
// choice at run time, and each lane gets the bits that a plain double would.

namespace impinge::detail::narrow {

using Two [[gnu::vector_size(16)]] = double;

inline Two magnitudes(Two v) {
  using Bits [[gnu::vector_size(16)]] = std::int64_t;
  return std::bit_cast<Two>(std::bit_cast<Bits>(v) & INT64_MAX);
}

using detail::lesser;
inline Two lesser(Two a, Two b) { return a < b ? a : b; }
inline Two swapped(Two v) { return Two{v[1], v[0]}; }

struct TwoVectors {
  Two x, y, z;

  static TwoVectors of(const Vec3& a, const Vec3& b) { return {Two{a.x, b.x}, Two{a.y, b.y}, Two{a.z, b.z}}; }

  Vec3 lane(int i) const { return {x[i], y[i], z[i]}; }
  Two inner(const TwoVectors& b) const { return x * b.x + y * b.y + z * b.z; }
  TwoVectors sizes() const { return {magnitudes(x), magnitudes(y), magnitudes(z)}; }
};

}  // namespace impinge::detail::narrow
