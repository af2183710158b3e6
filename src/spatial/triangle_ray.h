#pragma once

#include <optional>

#include "spatial/triangle_geometry.h"

namespace impinge {

struct RayCrossing {
  /// The crossing is at `origin + t * direction`. It may be negative.
  double t = 0;

  /// Whether the ray meets the side from which the corners run anticlockwise.
  bool front = false;
};

/// A line prepared for the watertight test of Woop, Benthin and Wald: it cannot slip between triangles that share an
/// edge or a corner, because each of those is judged by the same numbers from every side.
class TriangleRay {
 public:
  /// `direction` may have any length; with none, the ray crosses nothing.
  TriangleRay(const Vec3& origin, const Vec3& direction);

  /// Edges and corners count. A triangle that has no area, or is seen exactly edge on, is not crossed.
  std::optional<RayCrossing> crossing(const TriangleCorners& triangle) const;

 private:
  /// `point` in the frame in which the ray runs from the origin along z.
  Vec3 sheared(const Vec3& point) const;

  using Coordinate = double Vec3::*;
  Coordinate x_;
  Coordinate y_;
  Coordinate z_;
  Vec3 origin_;
  double shear_x_;
  double shear_y_;
  double speed_;
};

}  // namespace impinge
