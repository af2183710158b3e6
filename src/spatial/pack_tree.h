#pragma once

#include <span>
#include <vector>

#include "spatial/convex_probe.h"
#include "spatial/pack_node.h"
#include "spatial/triangle_geometry.h"
#include "spatial/wide_tree.h"

namespace impinge::detail {

/// The ray starts at tree coordinates, and its speed is within 2^20 of 1. As floats, its place errs by less than
/// `slack` anywhere in the tree.
using RayWalk = void (*)(PackView tree, const Vec3& origin, const Vec3& direction, float slack, double bound,
                         BoundedVisitor visit);

/// An eight-wide BVH whose leaves are packs: the triangles themselves, as floats, one to each vector lane. Where a
/// `BoxTree` visits every triangle whose box qualifies, this visits only those that do so themselves, or fail by a
/// hundred-thousandth of the tree's size. It otherwise keeps the promises of `WideTree`.
class PackTree {
 public:
  /// `bounds` is the box around all the triangles.
  PackTree(std::span<const TriangleCorners> triangles, const Aabb& bounds);

  /// Visits the triangles that the line crosses, in the boxes that it meets for t from 0 to `max_t`.
  [[gnu::always_inline]] void for_each_on_ray(const Vec3& origin, const Vec3& direction, double max_t,
                                              BoundedVisitor visit) const {
    constexpr double most_float_speed = 0x1p20;
    if (nodes_.empty() || max_t < 0) return;
    const Vec3 local = origin - origin_;
    const double speed = max_coordinate(abs(direction));
    if (max_coordinate(abs(local)) <= near_reach_ && speed > 1 / most_float_speed && speed < most_float_speed)
        [[likely]] {
      return walk_ray_({nodes_.data(), packs_.data()}, local, direction, near_slack_, max_t, visit);
    }
    walk_rescaled(local, direction, max_t, visit);
  }

  /// Visits the triangles that meet each probe, and a few more, once they are multiplied by `scale`.
  void for_each_near(std::span<const ConvexProbe> probes, const Vec3& scale, ProbeVisitor visit) const;

  /// Visits the pairs of a triangle here and one of `b` within `max_distance`, nearer branches first.
  void for_each_nearest_pair(const PackTree& b, const Pose& b_in_a, double max_distance,
                             BoundedPairVisitor visit) const;

 private:
  /// For a ray that was given `given_reach` from the origin, and has been brought to within `reach`.
  float ray_slack(double reach, double given_reach) const;

  /// For a ray that floats cannot hold as it is: it starts far away, or its direction is huge or tiny.
  void walk_rescaled(const Vec3& local, const Vec3& direction, double max_t, BoundedVisitor visit) const;

  std::vector<PackNode> nodes_;
  std::vector<TrianglePack> packs_;
  Vec3 origin_;
  double radius_ = 0;
  double near_reach_ = 0;  ///< a ray that starts within this of the origin is near
  float near_slack_ = 0;
  RayWalk walk_ray_ = nullptr;  ///< chosen once, as choosing for each ray would show
};

}  // namespace impinge::detail
