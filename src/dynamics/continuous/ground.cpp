#include "dynamics/continuous/ground.h"

#include <algorithm>
#include <utility>

#include "query/manifold.h"

namespace impinge::detail {

GroundTouch deepest_ground_touch(const WorldData& world, std::uint32_t body, const Pose& pose) {
  const Shape& shape = world.colliders[body].shape;
  const double margin = world.kept_gap(world.scale_of(body));
  const Aabb box = inflated(bounds(shape, pose), margin);
  GroundTouch deepest;
  std::uint32_t of_deepest = 0;
  world.fixed_bodies.for_each_overlap(box, [&](std::uint32_t other) {
    if (world.is_probe(other) || !overlaps(box, world.boxes[other]) || !may_collide(world, other, body)) return true;
    const std::uint32_t record = world.pairs.find(other, body);
    if (record != no_record && world.scratch.refused_records.contains(record)) return true;
    const double before = record != no_record ? world.overlap_of(record) : 0;
    const Pose& ground = world.poses[other];
    find_manifolds(world.colliders[other].shape, shape, relative(ground, pose), margin, [&](const Manifold& patch) {
      for (const ManifoldPoint& point : points_of(patch)) {
        if (std::pair{point.depth - before, other} <= std::pair{deepest.sinking, of_deepest}) continue;
        deepest = {rotate(ground.rotation, patch.normal), point.depth - before};
        of_deepest = other;
      }
    });
    return true;
  });
  return deepest;
}

}  // namespace impinge::detail
