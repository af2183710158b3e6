#pragma once

#include <cstdint>

#include "impinge/base/pose.h"

namespace impinge::testing {

/// Seeded numbers that are the same on every platform, which the standard distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// A whole number from `low` to `high`, both included.
  int integer(int low, int high) { return low + static_cast<int>(bits() % static_cast<std::uint64_t>(high - low + 1)); }
  double uniform(double low, double high) { return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53); }
  Vec3 point(double reach) { return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)}; }

  Vec3 direction() {
    for (;;) {
      const Vec3 v = point(1);
      if (length_squared(v) > 1e-4 && length_squared(v) <= 1) return normalized(v);
    }
  }

  Quat rotation() {
    for (;;) {
      const Quat q{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)};
      if (dot(q, q) > 1e-4 && dot(q, q) <= 1) return normalized(q);
    }
  }

  Pose pose(double reach) { return {point(reach), rotation()}; }

 private:
  std::uint64_t state_;
};

}  // namespace impinge::testing
