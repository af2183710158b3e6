#pragma once

#include "impinge/base/quat.h"
#include "impinge/base/vec3.h"

namespace impinge {

/// Where a shape stands: its local points are turned by `rotation`, then moved by `position`.
struct Pose {
  Vec3 position;  ///< of the shape's origin, in metres
  Quat rotation;  ///< from the shape's axes to the world's

  /// Equal in every field.
  friend constexpr bool operator==(const Pose&, const Pose&) = default;
};

/// Where a point of the shape's own frame is in the world.
constexpr Vec3 to_world(const Pose& pose, const Vec3& local_point) {
  return rotate(pose.rotation, local_point) + pose.position;
}

/// Where a point of the world is in the shape's own frame.
constexpr Vec3 to_local(const Pose& pose, const Vec3& world_point) {
  return rotate(inverse(pose.rotation), world_point - pose.position);
}

/// The world pose of a child, given its parent's.
constexpr Pose operator*(const Pose& parent, const Pose& child_in_parent) {
  return {to_world(parent, child_in_parent.position), parent.rotation * child_in_parent.rotation};
}

/// The pose of the world in the shape's frame.
constexpr Pose inverse(const Pose& pose) { return {to_local(pose, {}), inverse(pose.rotation)}; }

/// The pose of `b` in the frame of `a`. It subtracts the positions first, so it is as good far from the origin as at
/// it.
constexpr Pose relative(const Pose& a, const Pose& b) {
  return {to_local(a, b.position), inverse(a.rotation) * b.rotation};
}

/// Whether no number is infinite or NaN.
inline bool is_finite(const Pose& pose) { return is_finite(pose.position) && is_finite(pose.rotation); }

}  // namespace impinge
