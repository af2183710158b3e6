#pragma once

#include "impinge/base/vec3.h"

namespace impinge {

/// The points where `dot(normal, x) == offset`. The unit `normal` points to its front; a solid lies behind.
struct Plane {
  Vec3 normal{0, 0, 1};
  double offset = 0;

  static constexpr Plane through(const Vec3& point, const Vec3& unit_normal) {
    return {unit_normal, dot(unit_normal, point)};
  }

  /// How far `point` is in front of the plane; negative behind it.
  constexpr double height(const Vec3& point) const { return dot(normal, point) - offset; }

  constexpr Plane flipped() const { return {-normal, -offset}; }

  friend constexpr bool operator==(const Plane&, const Plane&) = default;
};

}  // namespace impinge
