#pragma once

#include <limits>

#include "impinge/base/pose.h"
#include "impinge/base/vec3.h"

namespace impinge {

/// An axis-aligned box, its faces included. The default is empty, and grows with `add`.
struct Aabb {
  /// Infinity, for a length or a coordinate with no limit.
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  Vec3 min{unbounded, unbounded, unbounded};     ///< the lowest corner
  Vec3 max{-unbounded, -unbounded, -unbounded};  ///< the highest corner

  /// Whether it holds no point.
  constexpr bool is_empty() const { return min.x > max.x || min.y > max.y || min.z > max.z; }
  /// The point halfway between the corners.
  constexpr Vec3 centre() const { return (min + max) * 0.5; }
  /// The lengths of its sides.
  constexpr Vec3 size() const { return max - min; }

  /// Grows to hold `point`.
  constexpr void add(const Vec3& point) { add(Aabb{point, point}); }
  /// Grows to hold `box`.
  constexpr void add(const Aabb& box) {
    min = impinge::min(min, box.min);
    max = impinge::max(max, box.max);
  }

  /// Whether `point` is in it or on it.
  constexpr bool contains(const Vec3& point) const { return contains(Aabb{point, point}); }
  /// Whether all of `box` is.
  constexpr bool contains(const Aabb& box) const {
    return min.x <= box.min.x && min.y <= box.min.y && min.z <= box.min.z && box.max.x <= max.x && box.max.y <= max.y &&
           box.max.z <= max.z;
  }

  /// Equal in every field.
  friend constexpr bool operator==(const Aabb&, const Aabb&) = default;
};

/// Whether two boxes share a point.
constexpr bool overlaps(const Aabb& a, const Aabb& b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && a.min.z <= b.max.z &&
         b.min.z <= a.max.z;
}

/// The box that both share, which may be empty.
constexpr Aabb intersection(const Aabb& a, const Aabb& b) { return {max(a.min, b.min), min(a.max, b.max)}; }

/// `box` with each face moved outward by `margin`.
constexpr Aabb inflated(const Aabb& box, double margin) {
  return {box.min - Vec3{margin, margin, margin}, box.max + Vec3{margin, margin, margin}};
}

/// The world box around a finite local `box` at `pose`.
inline Aabb transformed(const Aabb& box, const Pose& pose) {
  const Vec3 centre = to_world(pose, box.centre());
  const Vec3 reach = abs(to_matrix(pose.rotation)) * (box.size() * 0.5);
  return {centre - reach, centre + reach};
}

}  // namespace impinge
