#pragma once

// Clips a line by planes: Cyrus and Beck, "Generalized two- and three-dimensional clipping", 1978.

#include <span>
#include <tuple>

#include "impinge/base/aabb.h"
#include "impinge/base/plane.h"

namespace impinge::detail {

/// The stretch of the whole line `origin + t * direction` that is in a convex solid, as values of `t`, with the solid's
/// outward normals at its ends.
struct Passage {
  double entry = -Aabb::unbounded;
  double exit = Aabb::unbounded;
  Vec3 entry_normal;
  Vec3 exit_normal;

  static Passage none() { return {Aabb::unbounded, -Aabb::unbounded}; }
  bool is_empty() const { return entry > exit; }

  void intersect(const Passage& other) {
    if (other.entry > entry) std::tie(entry, entry_normal) = std::tie(other.entry, other.entry_normal);
    if (other.exit < exit) std::tie(exit, exit_normal) = std::tie(other.exit, other.exit_normal);
  }

  /// The union must be one stretch.
  void unite(const Passage& other) {
    if (other.is_empty()) return;
    if (is_empty()) *this = other;
    if (other.entry < entry) std::tie(entry, entry_normal) = std::tie(other.entry, other.entry_normal);
    if (other.exit > exit) std::tie(exit, exit_normal) = std::tie(other.exit, other.exit_normal);
  }
};

/// Where the line is behind all `planes`, each moved forward by `margin`.
inline Passage passage_behind(std::span<const Plane> planes, const Vec3& origin, const Vec3& direction,
                              double margin = 0) {
  Passage passage;
  for (const Plane& plane : planes) {
    const double height = plane.height(origin) - margin;
    const double climb = dot(plane.normal, direction);
    if (climb == 0 && height > 0) return Passage::none();
    if (climb < 0) passage.intersect({.entry = -height / climb, .entry_normal = plane.normal});
    if (climb > 0) passage.intersect({.exit = -height / climb, .exit_normal = plane.normal});
  }
  return passage;
}

}  // namespace impinge::detail
