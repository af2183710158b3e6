#pragma once

#include <span>

#include "impinge/shape/shape.h"
#include "support/random.h"

// Convex shapes measured by their extents alone, with none of the library's searches.

namespace impinge::testing {

inline double reach_of_points(std::span<const Vec3> points, const Vec3& d) {
  double most = -Aabb::unbounded;
  for (const Vec3& point : points) most = std::max(most, dot(point, d));
  return most;
}

/// How far a convex shape extends along a unit vector in the world frame.
inline double reach_along(const Shape& shape, const Pose& pose, const Vec3& direction) {
  const Vec3 d = rotate(inverse(pose.rotation), direction);
  const double radial = std::sqrt(d.x * d.x + d.y * d.y);
  const double base = dot(pose.position, direction);
  if (const auto* s = std::get_if<Sphere>(&shape)) return base + s->radius;
  if (const auto* s = std::get_if<Capsule>(&shape)) return base + s->radius + s->half_length * std::abs(d.z);
  if (const auto* s = std::get_if<Box>(&shape)) return base + dot(s->half_extents, abs(d));
  if (const auto* s = std::get_if<Cylinder>(&shape)) return base + s->radius * radial + s->half_length * std::abs(d.z);
  if (const auto* s = std::get_if<Cone>(&shape)) {
    return base + std::max(s->half_length * d.z, s->radius * radial - s->half_length * d.z);
  }
  if (const auto* s = std::get_if<Ellipsoid>(&shape)) return base + length(multiply(s->radii, d));
  if (const auto* s = std::get_if<Triangle>(&shape)) return base + reach_of_points(s->points, d);
  return base + reach_of_points(std::get<ConvexHull>(shape).points(), d);
}

struct ConvexCase {
  Shape a;
  Pose pose_a;
  Shape b;
  Pose pose_b;

  double depth_along(const Vec3& normal) const {
    return reach_along(a, pose_a, normal) + reach_along(b, pose_b, -normal);
  }

  /// A random walk downhill, with ever shorter steps.
  double least_depth_near(Vec3 normal, Random& random) const {
    double least = depth_along(normal);
    for (int step = 0; step < 72; ++step) {
      const Vec3 tried = normalized(normal + random.point(std::exp2(-step / 3.0)));
      if (const double depth = depth_along(tried); depth < least) {
        least = depth;
        normal = tried;
      }
    }
    return least;
  }
};

}  // namespace impinge::testing
