#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace impinge {

/// A point or a direction. Lengths are metres throughout the library.
struct Vec3 {
  double x = 0;  ///< the first coordinate
  double y = 0;  ///< the second
  double z = 0;  ///< the third, which is up in buildings and under the default gravity

  /// The coordinate along `axis`, which is 0, 1 or 2.
  constexpr double operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  /// The same, to write to.
  constexpr double& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }

  /// Equal in every field.
  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

/// The sum.
constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
/// The difference: the way from `b` to `a`.
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
/// The opposite.
constexpr Vec3 operator-(const Vec3& v) { return {-v.x, -v.y, -v.z}; }
/// `v` scaled by `k`.
constexpr Vec3 operator*(const Vec3& v, double k) { return {v.x * k, v.y * k, v.z * k}; }
/// `v` scaled by `k`.
constexpr Vec3 operator*(double k, const Vec3& v) { return v * k; }
/// `v` divided by `k`.
constexpr Vec3 operator/(const Vec3& v, double k) { return {v.x / k, v.y / k, v.z / k}; }
/// Adds `b` to `a`.
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }
/// Takes `b` from `a`.
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) { return a = a - b; }
/// Scales `v` by `k`.
constexpr Vec3& operator*=(Vec3& v, double k) { return v = v * k; }

/// The scalar product.
constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
/// The vector product, by the right hand.
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// The square of `length`, which needs no root.
constexpr double length_squared(const Vec3& v) { return dot(v, v); }
/// The Euclidean length.
inline double length(const Vec3& v) { return std::sqrt(dot(v, v)); }

/// `v` scaled to unit length, or `fallback` if it has no length.
inline Vec3 normalized(const Vec3& v, const Vec3& fallback = {0, 0, 1}) {
  const double size = length(v);
  return size > 0 ? v / size : fallback;
}

/// Some unit vector at right angles to `v`, which must not be zero.
inline Vec3 perpendicular(const Vec3& v) {
  return normalized(std::abs(v.x) > std::abs(v.z) ? Vec3{-v.y, v.x, 0} : Vec3{0, -v.z, v.y});
}

/// The point `share` of the way from `a` to `b`.
constexpr Vec3 lerp(const Vec3& a, const Vec3& b, double share) { return a + (b - a) * share; }

/// The lesser of each coordinate.
constexpr Vec3 min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
/// The greater of each coordinate.
constexpr Vec3 max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
/// The product of each coordinate.
constexpr Vec3 multiply(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
/// The magnitude of each coordinate.
inline Vec3 abs(const Vec3& v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

/// The least of the three.
constexpr double min_coordinate(const Vec3& v) { return std::min(v.x, std::min(v.y, v.z)); }
/// The greatest of the three.
constexpr double max_coordinate(const Vec3& v) { return std::max(v.x, std::max(v.y, v.z)); }
/// Whether no coordinate is infinite or NaN.
inline bool is_finite(const Vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

}  // namespace impinge
