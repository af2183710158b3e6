#pragma once

#include "impinge/base/vec3.h"

namespace impinge {

/// A 3 by 3 matrix, by columns: `x`, `y` and `z` are the images of the three axes. The default is the identity.
struct Mat3 {
  Vec3 x{1, 0, 0};  ///< the first column
  Vec3 y{0, 1, 0};  ///< the second
  Vec3 z{0, 0, 1};  ///< the third

  /// The matrix that scales each axis by that coordinate of `d`.
  static constexpr Mat3 diagonal(const Vec3& d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }

  /// The column `axis`, which is 0, 1 or 2.
  constexpr const Vec3& operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  /// The same, to write to.
  constexpr Vec3& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }

  /// Equal in every field.
  friend constexpr bool operator==(const Mat3&, const Mat3&) = default;
};

/// The image of `v`.
constexpr Vec3 operator*(const Mat3& m, const Vec3& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
/// The map `b`, then `a`.
constexpr Mat3 operator*(const Mat3& a, const Mat3& b) { return {a * b.x, a * b.y, a * b.z}; }
/// Each entry times `k`.
constexpr Mat3 operator*(const Mat3& m, double k) { return {m.x * k, m.y * k, m.z * k}; }
/// The sum, entry by entry.
constexpr Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
/// The difference, entry by entry.
constexpr Mat3 operator-(const Mat3& a, const Mat3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }

/// Rows for columns: for a rotation, its inverse.
constexpr Mat3 transposed(const Mat3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/// `transposed(m) * v`: for a rotation, the way back.
constexpr Vec3 transposed_times(const Mat3& m, const Vec3& v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }

/// The factor by which `m` scales volumes; negative if it mirrors.
constexpr double determinant(const Mat3& m) { return dot(m.x, cross(m.y, m.z)); }

/// The inverse of `m`, whose determinant must not be zero.
constexpr Mat3 inverse(const Mat3& m) {
  return transposed({cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}) * (1 / determinant(m));
}

/// The magnitude of each entry.
inline Mat3 abs(const Mat3& m) { return {abs(m.x), abs(m.y), abs(m.z)}; }

}  // namespace impinge
