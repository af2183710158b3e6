#pragma once

#include "impinge/query/ray.h"
#include "query/convex/convex_pair.h"

// Rays in a shape's own frame, with nothing checked. Their direction has unit length.

namespace impinge::narrow {

/// `ray`, which is given in the outer frame and may have any direction but zero, in the inner one.
inline Ray ray_within(const Frame& frame, const Ray& ray) {
  return {frame.to_inner(ray.origin), transposed_times(frame.rotation, ray.direction) * (1 / length(ray.direction)),
          ray.length};
}

inline RayHit hit_along(const Ray& ray, double distance, const Vec3& normal) {
  if (distance > ray.length) return {};
  return {RayOutcome::hit, distance, ray.origin + ray.direction * distance, normal};
}

inline RayHit start_inside(const Ray& ray) { return {RayOutcome::starts_inside, 0, ray.origin, -ray.direction}; }

/// The shape is not a ray.
RayHit first_hit(const Ray& ray, const Shape& shape);

/// The shape is convex or a half-space, and not a ray.
RayHit first_convex_hit(const Ray& ray, const Shape& shape);

}  // namespace impinge::narrow
