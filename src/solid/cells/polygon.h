#pragma once

#include <span>
#include <vector>

#include "impinge/base/plane.h"
#include "spatial/triangle_geometry.h"

// Polygons are clipped as in Sutherland and Hodgman, "Reentrant polygon clipping", 1974.

namespace impinge::detail {

/// Appends the part of a convex polygon that is behind `plane` to `out`. A corner within `on` of the plane is kept as
/// it is. `corners` must not lie in `out`.
inline void append_clipped(std::span<const Vec3> corners, const Plane& plane, double on, std::vector<Vec3>& out) {
  const Vec3* previous = &corners.back();
  double before = plane.height(*previous);
  for (const Vec3& corner : corners) {
    const double height = plane.height(corner);
    if ((before < -on && height > on) || (before > on && height < -on)) {
      out.push_back(lerp(*previous, corner, before / (before - height)));
    }
    if (height <= on) out.push_back(corner);
    previous = &corner;
    before = height;
  }
}

/// The polygon's normal times its area.
inline Vec3 area_vector(std::span<const Vec3> corners) {
  Vec3 sum;
  for (std::size_t i = 2; i < corners.size(); ++i) sum += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return sum * 0.5;
}

/// Whether a triangle is narrower than about `width`.
inline bool is_sliver(const TriangleCorners& triangle, double width) {
  return length(area_vector(triangle)) <= width * length(bounds_of(triangle).size());
}

}  // namespace impinge::detail
