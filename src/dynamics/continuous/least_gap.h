#pragma once

#include <array>
#include <span>

#include "impinge/base/vec3.h"

// A bound on how near two moving bodies come, from a capsule around each. It settles most pairs of a falling heap.

namespace impinge::detail {

/// In the world frame, as the step begins.
struct alignas(32) CapsuleAround {
  Vec3 centre;  ///< the body's centre of mass
  double radius = 0;
  Vec3 half;  ///< from there to one end of the axis
};

struct SweptCapsule {
  const CapsuleAround* capsule = nullptr;
  const Vec3* translation = nullptr;  ///< a number follows each of these two
  const Vec3* rotation = nullptr;
};

/// Gives each pair a gap that it keeps throughout the step, or a negative number. There are a whole number of batches.
void find_least_gaps(std::span<const std::array<SweptCapsule, 2>> pairs, double* gaps);

}  // namespace impinge::detail
