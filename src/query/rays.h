#pragma once

#include "impinge/query/ray.h"
#include "query/convex/convex_pair.h"
#include "shape/surface.h"

// Rays in a shape's own frame, with nothing checked.

namespace impinge::detail::narrow {

/// It runs along `origin + t * step`. The step keeps the length that it was given, so that the walk through a tree need
/// not wait for a root and a division.
struct LocalRay {
  Vec3 origin;
  Vec3 step;
  double speed = 1;   ///< the length of `step`
  double length = 0;  ///< how far it reaches, in metres

  static LocalRay of(const Ray& ray) { return {ray.origin, ray.direction, impinge::length(ray.direction), ray.length}; }

  /// The same ray, which is given in the outer frame, in the inner one.
  LocalRay within(const Frame& frame) const {
    return {frame.to_inner(origin), transposed_times(frame.rotation, step), speed, length};
  }

  Vec3 direction() const { return step / speed; }

  /// No earlier than any time whose distance rounds to `length`.
  double end_time() const { return length * (1 + 0x1p-50) / speed; }
};

inline RayHit start_inside(const LocalRay& ray) { return {RayOutcome::starts_inside, 0, ray.origin, -ray.direction()}; }

/// The order of hits along a ray, with no ties.
bool comes_before(const RayHit& a, const RayHit& b);

/// The shape is not a ray.
RayHit first_hit(const LocalRay& ray, const Shape& shape);

/// The shape is convex or a half-space, and not a ray.
RayHit first_convex_hit(const LocalRay& ray, const Shape& shape);

RayHit first_surface_hit(const LocalRay& ray, const Surface& surface);
RayHit any_surface_hit(const LocalRay& ray, const Surface& surface);
std::vector<RayHit> all_surface_hits(const LocalRay& ray, const Surface& surface);

}  // namespace impinge::detail::narrow
