#pragma once

#include <array>
#include <limits>

#include "impinge/base/vec3.h"

// Shapes that are plain values. Each is centred on its own origin, round ones lie along local z, and sizes are metres.
// A size may be zero: a box can be a rectangle, a cylinder a disc, a sphere a point.

namespace impinge {

struct Sphere {
  double radius = 0;

  friend bool operator==(const Sphere&, const Sphere&) = default;
};

/// The points within `radius` of the segment from z = -half_length to z = +half_length.
struct Capsule {
  double radius = 0;
  double half_length = 0;

  friend bool operator==(const Capsule&, const Capsule&) = default;
};

struct Box {
  Vec3 half_extents;

  friend bool operator==(const Box&, const Box&) = default;
};

struct Cylinder {
  double radius = 0;
  double half_length = 0;

  friend bool operator==(const Cylinder&, const Cylinder&) = default;
};

/// Its base is the disc at z = -half_length, and its tip is at z = +half_length.
struct Cone {
  double radius = 0;
  double half_length = 0;

  friend bool operator==(const Cone&, const Cone&) = default;
};

struct Ellipsoid {
  Vec3 radii;

  friend bool operator==(const Ellipsoid&, const Ellipsoid&) = default;
};

/// A flat triangle with two sides.
struct Triangle {
  std::array<Vec3, 3> points;

  friend bool operator==(const Triangle&, const Triangle&) = default;
};

/// Solid where `dot(normalized(normal), x) <= offset`. The default is the ground below z = 0.
struct HalfSpace {
  Vec3 normal{0, 0, 1};  ///< out of the solid; any length but zero
  double offset = 0;     ///< metres along the normal

  friend bool operator==(const HalfSpace&, const HalfSpace&) = default;
};

/// The argument of `cast_ray`, and with a finite length also a shape.
struct Ray {
  Vec3 origin;
  Vec3 direction{0, 0, 1};                                  ///< any length but zero
  double length = std::numeric_limits<double>::infinity();  ///< how far it reaches, in metres

  friend bool operator==(const Ray&, const Ray&) = default;
};

}  // namespace impinge
