#pragma once

#include <algorithm>

#include "query/convex/convex_pair.h"
#include "query/convex/fixed_list.h"
#include "spatial/triangle_geometry.h"

namespace impinge::detail::narrow {

/// Planes that have parted some triangle from a body. The next triangle most often lies behind one of them too, and
/// that takes far less to see than anything about the body.
class TriangleSieve {
 public:
  /// Nothing behind `plane` matters.
  void add(const Plane& plane) {
    if (!planes_.full()) return planes_.push_back(plane);
    planes_[oldest_] = plane;
    oldest_ = (oldest_ + 1) % planes_.size();
  }

  [[gnu::always_inline]] bool hides(const TriangleCorners& t) const {
    for (const auto& [normal, offset] : planes_) {
      if (std::max(std::max(dot(normal, t[0]), dot(normal, t[1])), dot(normal, t[2])) < offset) return true;
    }
    return false;
  }

 private:
  FixedList<Plane, 6> planes_;
  std::size_t oldest_ = 0;
};

/// `nearest_on_triangle`, sooner, but on a sliver it may be some other point near the triangle. `normal` is its unit
/// normal, to either side, or zero.
inline Vec3 roughly_nearest(const TriangleCorners& t, const Vec3& normal, const Vec3& point) {
  const Vec3 up = cross(t[1] - t[0], t[2] - t[0]);
  Vec3 best = point - normal * dot(point - t[0], normal);
  double least = Aabb::unbounded;
  const auto try_edge = [&](const Vec3& start, const Vec3& end) {
    if (dot(cross(up, end - start), point - start) > 0) return;
    const Vec3 candidate = nearest_on_segment(start, end, point);
    if (const double squared = length_squared(candidate - point); squared < least) {
      least = squared;
      best = candidate;
    }
  };
  try_edge(t[0], t[1]);
  try_edge(t[1], t[2]);
  try_edge(t[2], t[0]);
  return best;
}

/// A sieve for the triangles that are more than a margin from a convex body.
class BodySieve : public TriangleSieve {
 public:
  /// All the triangles lie in `bounds`.
  BodySieve(const Convex& body, const Frame& frame, double margin, const Aabb& bounds)
      : body_(body),
        frame_(frame),
        centre_(frame.to_outer(body.centre)),
        far_(margin + rounding_of(reach_of_box(max(bounds.max, -bounds.min)) + body.reach, frame.position)) {}

  const Vec3& centre() const { return centre_; }

  /// The point of the body that lies farthest against the unit `axis`.
  [[gnu::always_inline]] Vec3 lowest_along(const Vec3& axis) const {
    return frame_.to_outer(body_.core_support(-transposed_times(frame_.rotation, axis))) - axis * body_.radius;
  }

  /// From the triangle's nearest point to the centre. After its `normal`, this is the likeliest axis to part the two.
  Vec3 way_from(const TriangleCorners& t, const Vec3& normal) const {
    return normalized(centre_ - roughly_nearest(t, normal, centre_));
  }

  /// Whether the triangle is beyond the margin along the unit `axis`, on which the body starts at `lowest`.
  [[gnu::always_inline]] bool is_parted(const TriangleCorners& t, const Vec3& axis, double lowest) {
    if (std::max(std::max(dot(axis, t[0]), dot(axis, t[1])), dot(axis, t[2])) >= lowest - far_) return false;
    add({axis, lowest - far_});
    return true;
  }
  bool is_parted(const TriangleCorners& t, const Vec3& axis) {
    return is_parted(t, axis, dot(lowest_along(axis), axis));
  }

 private:
  const Convex& body_;
  const Frame& frame_;
  Vec3 centre_;
  double far_;
};

}  // namespace impinge::detail::narrow
