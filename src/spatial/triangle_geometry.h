#pragma once

#include <array>
#include <optional>

#include "impinge/base/aabb.h"
#include "impinge/base/vec3.h"

// Closest points and crossings of segments and triangles. Any of them may be a sliver, a line or a point.

namespace impinge::detail {

using TriangleCorners = std::array<Vec3, 3>;

inline Aabb bounds_of(const TriangleCorners& t) { return {min(min(t[0], t[1]), t[2]), max(max(t[0], t[1]), t[2])}; }

/// How far along the segment from `start` to `end` its point nearest `point` lies, from 0 to 1.
inline double nearest_share_of_segment(const Vec3& start, const Vec3& end, const Vec3& point) {
  const Vec3 along = end - start;
  const double reach = dot(point - start, along);
  const double full = length_squared(along);
  return reach <= 0 ? 0 : reach >= full ? 1 : reach / full;
}

/// As `lerp`, but exact at both ends.
inline Vec3 point_of_segment(const Vec3& start, const Vec3& end, double share) {
  return share == 1 ? end : lerp(start, end, share);
}

inline Vec3 nearest_on_segment(const Vec3& start, const Vec3& end, const Vec3& point) {
  return point_of_segment(start, end, nearest_share_of_segment(start, end, point));
}

Vec3 nearest_on_triangle(const TriangleCorners& triangle, const Vec3& point);

/// A point on each of two things, as close as any such pair.
struct NearestPoints {
  Vec3 on_a;
  Vec3 on_b;
  double distance_squared = 0;
};

NearestPoints nearest_between_segments(const Vec3& a_start, const Vec3& a_end, const Vec3& b_start, const Vec3& b_end);

/// The closest points of two triangles, or nothing if they are more than `max_distance` apart. Triangles that cross,
/// or are apart by no more than the rounding of their coordinates, give one common point and a distance of exactly 0.
std::optional<NearestPoints> nearest_between_triangles(const TriangleCorners& a, const TriangleCorners& b,
                                                       double max_distance = Aabb::unbounded);

/// Whether a triangle shares a point with a box. Within rounding of touching, the answer is yes.
bool triangle_meets_box(const TriangleCorners& triangle, const Aabb& box);

}  // namespace impinge::detail
