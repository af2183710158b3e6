#pragma once

#include <algorithm>

#include "dynamics/continuous/paths.h"
#include "dynamics/continuous/sweep.h"

namespace impinge::detail {

/// What the paths of two bodies do to the deepest point of one of their patches, to first order.
struct Pressing {
  Vec3 normal;                       ///< from A to B, in the world frame
  double before = -Aabb::unbounded;  ///< the depth now
  double after = -Aabb::unbounded;   ///< at the end of the paths
  double speed_a = 0, speed_b = 0;   ///< of the two points along the normal, at the end

  Pressing(const WorldData& world, const Paths& paths, std::uint32_t a, std::uint32_t b, const ContactPatch& patch)
      : normal(rotate(world.poses[a].rotation, patch.normal)) {
    for (const PatchPoint& point : points_of(patch)) {
      const Vec3 place = to_world(world.poses[a], point.local_a);
      const auto advance = [&](std::uint32_t body) {
        if (!world.awake.contains(body)) return 0.0;
        return dot(paths[body].translation + cross(paths[body].rotation, world.lever_to(body, place)), normal);
      };
      const auto speed = [&](std::uint32_t body) {
        if (!world.awake.contains(body)) return 0.0;
        return dot(paths[body].velocity + cross(paths[body].angular_velocity, world.lever_to(body, place)), normal);
      };
      before = std::max(before, point.depth);
      if (const double depth = point.depth + advance(a) - advance(b); depth > after) {
        after = depth;
        speed_a = speed(a);
        speed_b = speed(b);
      }
    }
  }
};

/// How deep a kinematic body may press two bodies into each other, of which `b` is dynamic.
inline double bearable_depth(const WorldData& world, std::uint32_t a, std::uint32_t b) {
  double depth = world.kept_gap(world.scale_of(a, b)) / 4;
  for (const std::uint32_t body : {a, b}) {
    if (world.is_pushed(body))
      depth = std::clamp(harmless_depth(world.colliders[body].half_thickness), depth / 16, depth);
  }
  return depth;
}

}  // namespace impinge::detail
