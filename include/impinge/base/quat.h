#pragma once

#include "impinge/base/mat3.h"
#include "impinge/base/vec3.h"

namespace impinge {

/// A rotation, as a unit quaternion. The default is no rotation.
struct Quat {
  double x = 0;  ///< the axis's x, times the sine of half the angle
  double y = 0;  ///< likewise its y
  double z = 0;  ///< and its z
  double w = 1;  ///< the cosine of half the angle

  /// A right-handed turn of `radians` about `axis`, which need not have unit length.
  static Quat from_axis_angle(const Vec3& axis, double radians);

  /// The rotation whose matrix is `m`, which must be orthonormal and right-handed.
  static Quat from_matrix(const Mat3& m);

  /// Equal in every field.
  friend constexpr bool operator==(const Quat&, const Quat&) = default;
};

/// The rotation `b`, then `a`.
constexpr Quat operator*(const Quat& a, const Quat& b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
          a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/// The rotation that undoes `q`.
constexpr Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }
/// The sum of the products of the four parts.
constexpr double dot(const Quat& a, const Quat& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

/// `q` scaled to unit length. It must not be zero.
inline Quat normalized(const Quat& q) {
  const double size = std::sqrt(dot(q, q));
  return {q.x / size, q.y / size, q.z / size, q.w / size};
}

/// `v` turned by `q`, which must have unit length.
constexpr Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = 2 * cross(axis, v);
  return v + q.w * twice + cross(axis, twice);
}

/// The matrix that turns vectors as `q` does.
constexpr Mat3 to_matrix(const Quat& q) {
  return {{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)},
          {2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w)},
          {2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)}};
}

/// Whether no number is infinite or NaN.
inline bool is_finite(const Quat& q) { return is_finite(Vec3{q.x, q.y, q.z}) && std::isfinite(q.w); }

}  // namespace impinge
