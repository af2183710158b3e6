#include "dynamics/targets.h"

#include "base/rotation_vector.h"
#include "shape/checks.h"

namespace impinge::detail {

void aim_at_targets(WorldData& world, double dt) {
  world.aimed.for_each([&](std::uint32_t body) {
    const Pose target = with_unit_rotation(world.definitions[body].target.value_or(world.poses[body]));
    const Pose& pose = world.poses[body];
    Movement& movement = world.movements[body];
    movement.velocity = (target.position - pose.position) / dt;
    movement.angular_velocity =
        target.rotation == pose.rotation ? Vec3{} : rotation_vector(target.rotation * inverse(pose.rotation)) / dt;
    world.edited.bodies.insert(body);
    has_velocity(movement) ? wake_body(world, body) : world.aimed.erase(body);
  });
}

void arrive_at_targets(WorldData& world) {
  constexpr double rounding = 1e-12;
  world.aimed.for_each([&](std::uint32_t body) {
    Pose& pose = world.poses[body];
    const Pose target = with_unit_rotation(world.definitions[body].target.value_or(pose));
    // One that had to wait goes on in the next step.
    const double scale = length(target.position) + length(world.movements[body].velocity);
    if (length(target.position - pose.position) <= rounding * scale &&
        length(rotation_vector(target.rotation * inverse(pose.rotation))) <= rounding)
      pose = target;
  });
}

}  // namespace impinge::detail
