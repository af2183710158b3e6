#pragma once

#include "impinge/base/vec3.h"

namespace impinge {

/// The points where `dot(normal, x) == offset`. The unit `normal` points to its front; a solid lies behind.
struct Plane {
  Vec3 normal{0, 0, 1};  ///< of unit length
  double offset = 0;     ///< metres from the origin, along `normal`

  /// The plane that holds `point`.
  static constexpr Plane through(const Vec3& point, const Vec3& unit_normal) {
    return {unit_normal, dot(unit_normal, point)};
  }

  /// How far `point` is in front of the plane; negative behind it.
  constexpr double height(const Vec3& point) const { return dot(normal, point) - offset; }

  /// The same points, with front and back swapped.
  constexpr Plane flipped() const { return {-normal, -offset}; }

  /// Equal in every field.
  friend constexpr bool operator==(const Plane&, const Plane&) = default;
};

}  // namespace impinge
