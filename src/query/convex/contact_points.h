#pragma once

#include "query/convex/convex_pair.h"
#include "query/convex/fixed_list.h"
#include "query/manifold.h"

namespace impinge::detail::narrow {

/// The points of one patch of contact, before they are reduced to four. Two faces give at most two on each edge of one
/// and one at each corner of the other; a few more are for the deepest point and for merging.
using ContactPoints = FixedList<ManifoldPoint, 3 * HullFaces::max_corners + 8>;

inline double deepest_depth(std::span<const ManifoldPoint> points) {
  double most = -Aabb::unbounded;
  for (const ManifoldPoint& point : points) most = std::max(most, point.depth);
  return most;
}

inline bool is_level_with(const Vec3& normal, const Vec3& face_normal) {
  return dot(normal, face_normal) >= 1 - 2 * tolerance::level_triangle * tolerance::level_triangle;
}

/// Adds the corners of the region in which the two shapes face each other along `normal`, those no more than `margin`
/// apart. A negative margin asks for points at least that deep.
void add_patch_points(const ConvexPair& pair, const Vec3& normal, double margin, ContactPoints& points);

/// The same, sooner, for a box against a box or a capsule.
void add_box_face_points(const ConvexPair& pair, const Vec3& normal, double margin, ContactPoints& points);

inline bool has_box_face(const ConvexPair& pair) {
  const auto is_full_box = [&](const Convex& shape) {
    const double flat = tolerance::flat_shape * shape.size + tolerance::rough_direction_roundings * pair.rounding;
    return shape.kind == Convex::Kind::box && min_coordinate(shape.half) > flat;
  };
  return is_full_box(pair.a) && (pair.b.kind == Convex::Kind::segment || is_full_box(pair.b));
}

/// Makes sure that `points` hold the pair's deepest point, and none that is deeper.
void add_deepest_point(const ConvexPair& pair, const Separation& separation, ContactPoints& points);

/// Keeps the deepest point and those that span the largest area with it; of a patch no wider than `least_width`, its
/// ends. A depth within `rounding` of zero becomes zero.
void keep_widest_points(std::span<const ManifoldPoint> points, double least_width, double rounding, Manifold& manifold);

/// Gives `sink` the points as one patch, reduced to four if there are more.
void emit_points(const ContactPoints& points, const Vec3& normal, double rounding, ManifoldSink sink);

/// `convex_manifold`, sooner, for two boxes. False if they need the general search after all.
bool box_manifold(const Box& a, const Box& b, const Frame& b_in_a, double margin, ManifoldSink sink);

/// Likewise for a box and a capsule, either way round.
bool box_capsule_manifold(const Box& a, const Capsule& b, const Frame& b_in_a, double margin, ManifoldSink sink);
bool capsule_box_manifold(const Capsule& a, const Box& b, const Frame& b_in_a, double margin, ManifoldSink sink);

/// The same patch as seen from B.
Manifold mirrored(Manifold manifold, const Frame& a_in_b);

/// Each gives `sink` the one manifold of its pair, unless the two are more than `margin` apart.
void convex_manifold(const ConvexPair& pair, double margin, ManifoldSink sink);
void plane_manifold(const Plane& plane, const Convex& b, const Frame& b_in_a, double margin, ManifoldSink sink);

/// The points of a convex B that are less than `margin` in front of `plane`.
void add_plane_points(const Plane& plane, const Convex& b, const Frame& b_in_a, double margin, ContactPoints& points);

}  // namespace impinge::detail::narrow
