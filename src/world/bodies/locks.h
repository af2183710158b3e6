#pragma once

#include "world/world_data.h"

// How a body answers a push, with its locked axes.

namespace impinge::detail {

inline bool locks_a_turn(const AxisLocks& lock) { return lock.rx || lock.ry || lock.rz; }
inline bool locks_a_shift(const AxisLocks& lock) { return lock.x || lock.y || lock.z; }

/// What is left of a shift or a velocity.
inline Vec3 free_shift(const AxisLocks& lock, const Vec3& v) {
  return {lock.x ? 0 : v.x, lock.y ? 0 : v.y, lock.z ? 0 : v.z};
}

/// What is left of a turn or an angular velocity.
inline Vec3 free_turn(const AxisLocks& lock, const Vec3& v) { return free_shift({lock.rx, lock.ry, lock.rz}, v); }

inline Mat3 inertia_in_world(const WorldData& world, std::uint32_t body) {
  const Mat3 rotation = to_matrix(world.poses[body].rotation);
  return rotation * world.masses[body].inertia * transposed(rotation);
}

/// In the world frame. The rows and columns of locked axes are zero.
Mat3 locked_inverse_inertia(const WorldData& world, std::uint32_t body);

/// The change of velocity that an impulse gives.
inline Vec3 velocity_from(const WorldData& world, std::uint32_t body, const Vec3& impulse) {
  return free_shift(world.movements[body].lock, impulse * world.masses[body].inverse_mass);
}

/// The change of angular velocity that an angular impulse gives.
inline Vec3 spin_from(const WorldData& world, std::uint32_t body, const Vec3& angular_impulse) {
  if (locks_a_turn(world.movements[body].lock)) return locked_inverse_inertia(world, body) * angular_impulse;
  const Quat& rotation = world.poses[body].rotation;
  return rotate(rotation, world.masses[body].inverse_inertia * rotate(inverse(rotation), angular_impulse));
}

}  // namespace impinge::detail
