#pragma once

#include <vector>

#include "meshing/affine.h"
#include "meshing/curve.h"

namespace impinge::detail::meshing {

/// `origin + t * step`, without end.
CurvePtr make_line(const Vec3& origin, const Vec3& step);

/// Point `i` is at parameter `i`. Fails with fewer than two points.
CurvePtr make_polyline(std::vector<Vec3> points);

/// An ellipse or a circle in the xy plane of a rigid `frame`. Its parameter is in radians.
CurvePtr make_ellipse(const Affine& frame, double x_radius, double y_radius);

/// The arc through three points, or their polyline if they are in line.
CurvePtr make_arc(const Vec3& start, const Vec3& middle, const Vec3& end);

/// The polyline through `points`, each inner corner rounded as nearly to `radius` as its sides allow.
CurvePtr make_rounded_polyline(const std::vector<Vec3>& points, double radius);

}  // namespace impinge::detail::meshing
