#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "impinge/shape/shape.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

class Surface;

/// The points in clusters of neighbours, and a BVH of the clusters. Its visitors get the index of a point, and may get
/// some that are a little out of range.
class PointCloudData {
 public:
  /// The numbers have been checked, and `centres` is the box around the points.
  PointCloudData(std::vector<Vec3> points, double radius, const Aabb& centres);

  const std::vector<Vec3>& points() const { return points_; }
  double radius() const { return radius_; }

  /// The `Sphere` that stands at each point.
  const Shape& ball() const { return ball_; }
  const Aabb& bounds() const { return bounds_; }

  /// The tight box around the balls at `pose`.
  Aabb bounds(const Pose& pose) const;

  /// Visits the balls whose boxes overlap `box`. Returns false if `visit` did.
  bool for_each_overlap(const Aabb& box, ItemVisitor visit) const;

  /// Visits the balls within `max_distance` of a finite `box` that stands at `pose`, nearer ones tending to come first.
  /// If the box is that of a `surface`, clusters that lie in its hollows are passed over too.
  void for_each_nearest(const Aabb& box, const Surface* surface, const Pose& pose, double max_distance,
                        BoundedVisitor visit) const;

  /// The same for the pairs of a ball here and one of `b`.
  void for_each_nearest_pair(const PointCloudData& b, const Pose& b_in_a, double max_distance,
                             BoundedPairVisitor visit) const;

  /// Visits the balls that `origin + t * direction` meets for t from 0 to `max_t`. The bound is a t.
  void for_each_on_ray(const Vec3& origin, const Vec3& direction, double max_t, BoundedVisitor visit) const;

 private:
  std::span<const std::uint32_t> members(std::uint32_t cluster) const {
    return {order_.data() + starts_[cluster], order_.data() + starts_[cluster + 1]};
  }

  std::vector<Vec3> points_;
  double radius_;
  Shape ball_;
  Aabb bounds_;
  std::vector<std::uint32_t> order_;   ///< the points, cluster by cluster
  std::vector<std::uint32_t> starts_;  ///< where each cluster starts in `order_`, and where the last ends
  BoxTree tree_;
};

}  // namespace impinge::detail
