#pragma once

#include <array>
#include <limits>

#include "impinge/base/vec3.h"

// Shapes that are plain values. Each is centred on its own origin, round ones lie along local z, and sizes are metres.
// A size may be zero: a box can be a rectangle, a cylinder a disc, a sphere a point.

namespace impinge {

/// A solid ball.
struct Sphere {
  double radius = 0;  ///< metres

  /// Equal in every field.
  friend bool operator==(const Sphere&, const Sphere&) = default;
};

/// The points within `radius` of the segment from z = -half_length to z = +half_length.
struct Capsule {
  double radius = 0;       ///< metres
  double half_length = 0;  ///< of the segment, so without the round ends

  /// Equal in every field.
  friend bool operator==(const Capsule&, const Capsule&) = default;
};

/// A solid box, square to its own axes.
struct Box {
  Vec3 half_extents;  ///< half of each side

  /// Equal in every field.
  friend bool operator==(const Box&, const Box&) = default;
};

/// A solid cylinder with flat ends.
struct Cylinder {
  double radius = 0;       ///< metres
  double half_length = 0;  ///< from the origin to either end, along z

  /// Equal in every field.
  friend bool operator==(const Cylinder&, const Cylinder&) = default;
};

/// Its base is the disc at z = -half_length, and its tip is at z = +half_length.
struct Cone {
  double radius = 0;       ///< of the base
  double half_length = 0;  ///< half the height

  /// Equal in every field.
  friend bool operator==(const Cone&, const Cone&) = default;
};

/// A ball that is stretched along its own axes.
struct Ellipsoid {
  Vec3 radii;  ///< along x, y and z

  /// Equal in every field.
  friend bool operator==(const Ellipsoid&, const Ellipsoid&) = default;
};

/// A flat triangle with two sides.
struct Triangle {
  std::array<Vec3, 3> points;  ///< its corners, in the shape's own frame

  /// Equal in every field.
  friend bool operator==(const Triangle&, const Triangle&) = default;
};

/// Solid where `dot(normalized(normal), x) <= offset`. The default is the ground below z = 0.
struct HalfSpace {
  Vec3 normal{0, 0, 1};  ///< out of the solid; any length but zero
  double offset = 0;     ///< metres along the normal

  /// Equal in every field.
  friend bool operator==(const HalfSpace&, const HalfSpace&) = default;
};

/// The argument of `cast_ray`, and with a finite length also a shape.
struct Ray {
  Vec3 origin;                                              ///< where it starts
  Vec3 direction{0, 0, 1};                                  ///< any length but zero
  double length = std::numeric_limits<double>::infinity();  ///< how far it reaches, in metres

  /// Equal in every field.
  friend bool operator==(const Ray&, const Ray&) = default;
};

}  // namespace impinge
