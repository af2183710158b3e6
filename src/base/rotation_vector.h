#pragma once

#include "base/arc_tangent.h"
#include "base/sin_cos.h"
#include "impinge/base/quat.h"

// Between quaternions and angles, with the same bits on every processor.

namespace impinge::detail {

/// `axis` has unit length.
inline Quat turn_about(const Vec3& axis, double radians) {
  const SinCos half = sin_cos(radians / 2);
  return {axis.x * half.sin, axis.y * half.sin, axis.z * half.sin, half.cos};
}

/// The axis of a unit quaternion's shorter turn, times its angle.
inline Vec3 rotation_vector(const Quat& turn) {
  const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1 : 1);
  // Most turns of a step are so small that a few terms of the arc sine give every digit.
  if (const double s = length_squared(axis); s < 1e-3)
    return axis * (2 + s * (1.0 / 3 + s * (3.0 / 20 + s * (5.0 / 56 + s * (35.0 / 576)))));
  return normalized(axis, {}) * (2 * arc_tangent(length(axis), std::abs(turn.w)));
}

}  // namespace impinge::detail
