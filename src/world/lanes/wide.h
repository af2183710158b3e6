#pragma once

#include <array>
#include <cstddef>

#include "impinge/base/vec3.h"

// Pairs and constraints are worked on in batches, one to each vector lane.

namespace impinge::detail {

/// It is the same whatever the processor's vectors hold, and so are the results.
inline constexpr std::size_t batch_width = 4;

/// Three coordinates and a spare number, to be loaded as one vector.
struct alignas(32) PaddedVec3 {
  Vec3 xyz;
  double spare = 0;
};

/// One number for each lane of a batch.
struct alignas(32) Wide : std::array<double, batch_width> {};

struct WideVec3 {
  Wide x, y, z;

  Vec3 get(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, const Vec3& v) {
    x[lane] = v.x;
    y[lane] = v.y;
    z[lane] = v.z;
  }
};

}  // namespace impinge::detail
