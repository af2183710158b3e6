#pragma once

#include "base/sin_cos.h"
#include "impinge/query/cast.h"
#include "shape/checks.h"

namespace impinge::detail::narrow {

/// The turn about `rotation` by its length.
inline Quat turn_by(const Vec3& rotation) {
  const double x = length_squared(rotation) / 4;
  // Most turns in a step are so small that a few terms of Taylor's series are exact, and need no root.
  const double xx = x * x;
  SinCos half{0.5 + x * (-1.0 / 12 + x * (1.0 / 240)) +
                  x * xx * ((-1.0 / 10080 + x * (1.0 / 725760)) + xx * (-1.0 / 79833600 + x * (1.0 / 12454041600))),
              1 + x * (-0.5 + x * (1.0 / 24)) +
                  x * xx * ((-1.0 / 720 + x * (1.0 / 40320)) + xx * (-1.0 / 3628800 + x * (1.0 / 479001600)))};
  if (!(x < 0.0625)) {
    const double angle = length(rotation);
    half = sin_cos(angle / 2);
    half.sin /= angle;
  }
  return {rotation.x * half.sin, rotation.y * half.sin, rotation.z * half.sin, half.cos};
}

/// `Motion::at`, for a loop over many bodies.
[[gnu::always_inline]] inline Pose pose_along(const Motion& motion, double time) {
  const auto& [start, translation, rotation, pivot] = motion;
  if (length_squared(rotation) == 0) return {start.position + translation * time, start.rotation};
  const Quat from = with_unit_rotation(start).rotation;
  const Quat turned = turn_by(rotation * time) * from;
  if (pivot == Vec3{}) return {start.position + translation * time, turned};
  return {start.position + translation * time + (rotate(from, pivot) - rotate(turned, pivot)), turned};
}

}  // namespace impinge::detail::narrow
