#pragma once

#include "query/convex/convex_pair.h"
#include "query/convex/fixed_list.h"
#include "query/manifold.h"

namespace impinge::narrow {

/// The points of one patch of contact, before they are reduced to four. Two faces give at most two on each edge of one
/// and one at each corner of the other; a few more are for the deepest point and for merging.
using ContactPoints = FixedList<ManifoldPoint, 3 * HullFaces::max_corners + 8>;

/// Adds the corners of the region in which the two shapes face each other along `normal`, those no more than `margin`
/// apart. A negative margin asks for points at least that deep.
void add_patch_points(const ConvexPair& pair, const Vec3& normal, double margin, ContactPoints& points);

/// Makes sure that `points` hold the pair's deepest point, and none that is deeper.
void add_deepest_point(const ConvexPair& pair, const Separation& separation, ContactPoints& points);

/// Keeps the deepest point and those that span the largest area with it. A depth within `rounding` of zero becomes
/// zero.
void keep_widest_points(const ContactPoints& points, double rounding, Manifold& manifold);

/// Each gives `sink` the one manifold of its pair, unless the two are more than `margin` apart.
void convex_manifold(const ConvexPair& pair, double margin, ManifoldSink sink);
void plane_manifold(const Plane& plane, const Convex& b, const Frame& b_in_a, double margin, ManifoldSink sink);

/// The points of a convex B that are less than `margin` in front of `plane`.
void add_plane_points(const Plane& plane, const Convex& b, const Frame& b_in_a, double margin, ContactPoints& points);

}  // namespace impinge::narrow
