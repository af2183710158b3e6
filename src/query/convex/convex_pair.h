#pragma once

#include <optional>

#include "base/tolerances.h"
#include "impinge/base/plane.h"
#include "shape/convex.h"
#include "spatial/quick_arithmetic.h"

// The depth of two convex shapes along a unit normal n is how far A reaches along n past B's nearest point. Their depth
// is the least of these over all n, and is minus their distance if they are apart. So every n gives an upper bound;
// lower bounds come from points known to lie in the Minkowski difference A - B.

namespace impinge::detail::narrow {

/// A pose with its rotation as a matrix, which is quicker to apply.
struct Frame {
  Mat3 rotation;
  Vec3 position;

  static Frame of(const Pose& pose) { return {to_matrix(pose.rotation), pose.position}; }

  Vec3 to_outer(const Vec3& point) const { return rotation * point + position; }
  Vec3 to_inner(const Vec3& point) const { return transposed_times(rotation, point - position); }
  Frame inverted() const { return {transposed(rotation), to_inner({})}; }
};

/// How two shapes stand, in A's frame.
struct Separation {
  Vec3 normal;
  Vec3 on_a;
  Vec3 on_b;
  double depth = Aabb::unbounded;   ///< along `normal`, and so an upper bound
  double lower = -Aabb::unbounded;  ///< proven; neither bound yet allows for rounding
};

/// The same as seen from B.
inline Separation mirrored(const Separation& s, const Frame& a_in_b) {
  return {-(a_in_b.rotation * s.normal), a_in_b.to_outer(s.on_b), a_in_b.to_outer(s.on_a), s.depth, s.lower};
}

/// A point of the Minkowski difference of the cores, with the point of A that it came from.
struct Vertex {
  Vec3 point;
  Vec3 on_a;
};

inline Vertex lerp(const Vertex& from, const Vertex& to, double share) {
  return {impinge::lerp(from.point, to.point, share), impinge::lerp(from.on_a, to.on_a, share)};
}

inline double rounding_of(double reach, const Vec3& offset) {
  return tolerance::pair_rounding * (reach + max_coordinate(abs(offset)));
}

inline Vec3 nearest_in_box(const Vec3& half, const Vec3& point) { return min(max(point, -half), half); }

inline Vec3 corner_toward(const Vec3& half, const Vec3& direction) {
  return {std::copysign(half.x, direction.x), std::copysign(half.y, direction.y), std::copysign(half.z, direction.z)};
}

struct ConvexPair {
  ConvexPair(const Convex& first, const Convex& second, const Frame& second_in_first)
      : a(first), b(second), b_in_a(second_in_first), rounding(rounding_of(a.reach + b.reach, b_in_a.position)) {}

  bool is_curved() const { return a.is_curved() || b.is_curved(); }
  double radii() const { return a.radius + b.radius; }
  double smaller_size() const { return std::min(a.size, b.size); }

  /// A search ends when its bounds are this close.
  double goal() const { return rounding / 2 + (is_curved() ? tolerance::curved_depth * smaller_size() : 0); }

  [[gnu::always_inline]] Vertex support(const Vec3& direction) const {
    const Vec3 on_a = a.core_support(direction);
    return {on_a - b_in_a.to_outer(b.core_support(-transposed_times(b_in_a.rotation, direction))), on_a};
  }

  /// The depth of the cores along a unit normal.
  double core_depth_along(const Vec3& normal) const;

  const Convex& a;
  const Convex& b;
  const Frame& b_in_a;
  double rounding;  ///< metres
};

/// When a caller has heard enough.
struct Search {
  /// Once the depth is known to be below minus this, only `depth` and `normal` are given.
  double margin = Aabb::unbounded;

  /// Once the shapes are known to meet, only `lower` is given.
  bool stop_on_contact = false;

  /// A guess at the normal, or zero.
  Vec3 hint;
};

/// The signed depth of any two convex shapes.
Separation separate(const ConvexPair& pair, const Search& search = {});

/// The same for the solid behind `plane`, as A, and a convex B.
Separation separate(const Plane& plane, const Convex& b, const Frame& b_in_a);

// The steps of `separate`. Each measures the cores, and takes a pair in which A's kind is not before B's.

std::optional<Separation> closed_form(const ConvexPair& pair);
std::optional<Separation> parallel_round_shapes(const ConvexPair& pair);
std::optional<Separation> separate_box_and_cylinder(const ConvexPair& pair, const Search& search);
Separation search_depth(const ConvexPair& pair, const Search& search);

/// Walks downhill from the normal `start` to a local least depth. It proves no lower bound for an overlap.
Separation descend_from(const ConvexPair& pair, const Vec3& start);

struct Axis {
  Vec3 normal;
  double depth = 0;
};

}  // namespace impinge::detail::narrow
