#include "dynamics/continuous/sinking.h"

#include "dynamics/continuous/sight.h"
#include "query/manifold.h"
#include "shape/category.h"
#include "shape/compound_data.h"
#include "shape/convex.h"

namespace impinge::detail {
namespace {

/// So much of a shallow overlap may stay. With none, each load in a heap would be lifted off its springs. With all, a
/// body could sink a little deeper at every step.
constexpr double lasting_share = 0.8;

/// How far the shape reaches along the unit `direction`. Parts that are not convex are left out.
double reach_along(const Shape& shape, const Pose& pose, const Vec3& direction) {
  const Vec3 local = rotate(inverse(pose.rotation), direction);
  double reach = -Aabb::unbounded;
  if (is_convex(shape)) {
    const Convex convex = convex_of(shape);
    reach = dot(local, convex.core_support(local)) + convex.radius;
  } else if (const auto* compound = std::get_if<Compound>(&shape)) {
    for (const CompoundPart& part : compound->parts())
      reach = std::max(reach, reach_along(part.shape, part.pose, local));
  }
  return dot(direction, pose.position) + reach;
}

}  // namespace

Sinking sinking_into(const WorldData& world, std::uint32_t other, const Pose& other_pose, std::uint32_t body,
                     const Pose& pose, std::uint32_t record) {
  Sinking deepest;
  if (is_refused(world, record)) return deepest;
  const double margin = world.kept_gap(world.scale_of(other, body));
  const double overlap = record != no_record ? world.overlap_of(record) : 0;
  const bool was_buried = overlap > margin;
  const double before = was_buried ? overlap : lasting_share * overlap;
  find_manifolds(
      world.colliders[other].shape, world.colliders[body].shape, relative(other_pose, pose), margin,
      [&](const Manifold& patch) {
        for (const ManifoldPoint& point : points_of(patch)) {
          deepest.keep_deeper({rotate(other_pose.rotation, patch.normal), point.depth - before, other, was_buried});
        }
      });
  return deepest;
}

Sinking sinking_into_ground(const WorldData& world, std::uint32_t body, const Pose& pose) {
  const Aabb box = inflated(bounds(world.colliders[body].shape, pose), world.kept_gap(world.scale_of(body)));
  Sinking deepest;
  world.fixed_bodies.for_each_overlap(box, [&](std::uint32_t other) {
    if (!world.is_probe(other) && overlaps(box, world.boxes[other]) && may_collide(world, other, body))
      deepest.keep_deeper(sinking_into(world, other, world.poses[other], body, pose, world.pairs.find(other, body)));
    return true;
  });
  return deepest;
}

double depth_along_contacts(const WorldData& world, std::uint32_t record, const Pose& pose_a, const Pose& pose_b) {
  const auto [a, b] = world.pairs[record].bodies;
  double depth = 0;
  for (const std::uint32_t index : world.patches_of(record)) {
    const ContactPatch& patch = world.patches[index];
    const Vec3 normal = rotate(world.poses[a].rotation, patch.normal);
    // Only a dynamic body is taken as a whole. Ground is flat where it is touched, but may rise elsewhere.
    const double level = world.is_pushed(a) ? reach_along(world.colliders[a].shape, pose_a, normal)
                                            : dot(to_world(pose_a, patch.points[0].local_a), normal);
    depth = std::max(depth, level + reach_along(world.colliders[b].shape, pose_b, -normal));
  }
  return depth;
}

}  // namespace impinge::detail
