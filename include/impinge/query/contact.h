#pragma once

#include <cstdint>
#include <limits>

#include "impinge/base/vec3.h"

namespace impinge {

/// Which piece of a shape was met.
struct Feature {
  /// Stands where a shape has no such piece.
  static constexpr std::uint32_t none = 0xffffffff;

  std::uint32_t child = none;     ///< in a compound, an index into its `parts()`
  std::uint32_t triangle = none;  ///< in a mesh or a height field, the triangle as given; in a point cloud, the point

  /// Equal in every field.
  friend constexpr bool operator==(const Feature&, const Feature&) = default;
};

/// Whether two shapes are apart, touch or overlap.
enum class ContactKind : std::uint8_t {
  separated,    ///< `depth` is minus the distance, and the points are the closest
  touching,     ///< `depth` is 0, and the points coincide
  penetrating,  ///< `depth` is positive, and the points are those that touch once the shapes are moved apart
  ray_hit,      ///< one shape is a ray; `depth` is 0, and both points are the hit
};

/// How two shapes, A and B, meet. Lengths are metres. Always `point_a - point_b == depth * normal`, up to rounding.
struct Contact {
  Vec3 point_a;  ///< on A, in the world frame
  Vec3 point_b;  ///< on B, in the world frame
  Vec3 local_a;  ///< `point_a` in A's own frame
  Vec3 local_b;  ///< `point_b` in B's own frame
  Vec3 normal;   ///< unit, from A to B, in the world frame: move B by `depth * normal` and they just touch

  double depth = 0;  ///< positive when they overlap, zero when they touch, minus the gap otherwise

  /// From `closest_points`: the true depth is proven to lie between these. A point of a manifold has its own `depth` in
  /// both, which tells how far that point is along the normal and proves nothing about the pair.
  double lower = 0;
  double upper = 0;  ///< see `lower`

  double ray_distance = 0;  ///< for a ray hit, how far the hit is from the ray's origin; otherwise 0

  Feature feature_a;  ///< the piece of A that holds `point_a`
  Feature feature_b;  ///< the piece of B that holds `point_b`

  /// Tells apart the points between the same two features, and stays the same while the same corners and edges meet.
  std::uint32_t id = 0;

  ContactKind kind = ContactKind::separated;  ///< it says what `depth` and the points mean
  bool ray_is_a = false;                      ///< for a ray hit, which of the two is the ray
  bool starts_inside = false;  ///< the ray began in the solid: the hit is its origin, and the surface faces back at it

  /// Halfway between the two points, in the world frame.
  constexpr Vec3 position() const { return (point_a + point_b) * 0.5; }

  /// Whether one of the shapes is a ray that hits the other.
  constexpr bool is_ray_hit() const { return kind == ContactKind::ray_hit; }

  /// Whether the two are farther apart than `ClosestOptions::cutoff`, and so were not measured.
  constexpr bool is_beyond_cutoff() const { return depth == -std::numeric_limits<double>::infinity(); }

  /// `depth`, or for a ray hit `ray_distance`.
  constexpr double penetration_depth() const { return is_ray_hit() ? ray_distance : depth; }

  /// For a ray hit, the outward normal of the surface that was hit. Otherwise A's outward normal, which is `normal`.
  constexpr Vec3 surface_normal() const { return is_ray_hit() && ray_is_a ? -normal : normal; }

  /// Equal in every field.
  friend constexpr bool operator==(const Contact&, const Contact&) = default;
};

}  // namespace impinge
