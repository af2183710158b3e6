#pragma once

#include "shape/convex.h"
#include "shape/surface.h"
#include "spatial/convex_probe.h"

// Convex shapes as probes, for finding the triangles of a surface that are near them.

namespace impinge::detail {

/// In the shape's own frame.
ConvexBounds bounds_around(const Convex& shape);

/// The same once it is turned and shifted.
ConvexProbe placed(const ConvexBounds& own, const Mat3& turn, const Vec3& shift);

/// What holds two placings of one shape, and the straight line between the two places of each point.
ConvexProbe spanning(const ConvexBounds& first, const ConvexBounds& last);

struct NearPart {
  std::uint32_t part = 0;
  Aabb box;                                  ///< of its probe, if it has triangles
  std::span<const std::uint32_t> triangles;  ///< all that its probe meets; none if they were not found
};

/// Visits those of a compound's parts that may meet `surface`: those in `box`, which is in the compound's frame, but
/// for the convex ones whose probe meets no triangle and does not start in the solid. `probe_for` takes a part's bounds
/// in the compound's frame, and gives its probe in the surface's.
void for_each_part_near(const Compound& compound, const Aabb& box, const Surface& surface,
                        FunctionRef<ConvexProbe(const ConvexBounds&)> probe_for,
                        FunctionRef<void(const NearPart&)> visit);

}  // namespace impinge::detail
