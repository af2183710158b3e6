#include "world/bodies/locks.h"

namespace impinge::detail {

Mat3 locked_inverse_inertia(const WorldData& world, std::uint32_t body) {
  const Vec3 is_free = free_turn(world.movements[body].lock, {1, 1, 1});
  const Mat3 free = Mat3::diagonal(is_free);
  const Mat3 inertia = inertia_in_world(world, body);
  const double trace = inertia.x.x + inertia.y.y + inertia.z.z;
  if (!(trace > 0)) return Mat3::diagonal({});
  // Ones stand in for the locked axes while the rest is inverted.
  return free * inverse(free * inertia * free * (1 / trace) + (Mat3{} - free)) * free * (1 / trace);
}

}  // namespace impinge::detail
