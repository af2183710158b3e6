#pragma once

#include <optional>

#include "shape/surface.h"

// A triangle by itself has edges that the surface has not, so a normal is believed only if the surface falls away from
// it on all sides. That needs no adjacency, and so also holds across T-junctions and between shells.

namespace impinge::detail::narrow {

/// Whether a triangle comes within `slack` of `point`, and rises from there along `normal`.
bool rises_from(const TriangleCorners& corners, const Vec3& point, const Vec3& normal, double slack);

/// How near another triangle must come to a point of this one to meet it there.
double meeting_slack(const TriangleCorners& corners);

/// What the triangle alone tells of whether a normal that has this cosine with its own points out of the surface.
std::optional<bool> faces_out(const Surface& surface, std::uint32_t triangle, double facing);

/// Whether `normal` points out of the surface at `point`, which is on `triangle`.
bool is_outward(const Surface& surface, std::uint32_t triangle, const Vec3& point, const Vec3& normal);

}  // namespace impinge::detail::narrow
