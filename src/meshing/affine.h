#pragma once

#include "base/planar/vec2.h"
#include "base/sin_cos.h"
#include "impinge/base/aabb.h"
#include "impinge/base/mat3.h"

namespace impinge::detail::meshing {

using planar::Vec2;

constexpr Vec2 flat(const Vec3& v) { return {v.x, v.y}; }
constexpr Vec3 lifted(const Vec2& v) { return {v.x, v.y, 0}; }

/// The unit vector at `angle` from x. Right angles come out exact.
inline Vec2 heading(double angle) {
  const auto snapped = [](double value) { return std::abs(value) < 1e-15 ? 0 : value; };
  const SinCos turn = sin_cos(angle);
  return {snapped(turn.cos), snapped(turn.sin)};
}

/// A map of points. Unlike a `Pose` it may scale and mirror, and it keeps right angles exact.
struct Affine {
  Mat3 linear;
  Vec3 shift;

  constexpr Vec3 operator()(const Vec3& point) const { return linear * point + shift; }
  constexpr Vec3 operator()(const Vec2& point) const { return linear.x * point.x + linear.y * point.y + shift; }

  /// The box around the image of `box`.
  Aabb around(const Aabb& box) const {
    const Vec3 reach = abs(linear) * (box.size() * 0.5);
    return {(*this)(box.centre()) - reach, (*this)(box.centre()) + reach};
  }

  friend constexpr Affine operator*(const Affine& outer, const Affine& inner) {
    return {outer.linear * inner.linear, outer(inner.shift)};
  }
  friend constexpr bool operator==(const Affine&, const Affine&) = default;
};

/// Where `point` is in a rigid `frame`.
constexpr Vec3 seen_from(const Affine& frame, const Vec3& point) {
  return transposed_times(frame.linear, point - frame.shift);
}

/// Where `other` is in a rigid `frame`.
constexpr Affine seen_from(const Affine& frame, const Affine& other) {
  return {transposed(frame.linear) * other.linear, seen_from(frame, other.shift)};
}

/// Right-handed axes with the unit vector `z`, and x as near to `x_hint` as can be.
inline Mat3 axes_about(const Vec3& z, const Vec3& x_hint = {1, 0, 0}) {
  Vec3 x = x_hint - z * dot(x_hint, z);
  if (length_squared(x) <= 1e-18 * length_squared(x_hint)) {
    const Vec3 other = std::abs(z.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    x = other - z * dot(other, z);
  }
  const Vec3 y = normalized(cross(z, x));
  return {cross(y, z), y, z};
}

/// Right-handed axes with x along `forward`, and z as near to `up` as can be.
inline Mat3 axes_along(const Vec3& forward, const Vec3& up = {0, 0, 1}) {
  const Mat3 axes = axes_about(normalized(forward, {1, 0, 0}), up);
  return {axes.z, -axes.y, axes.x};
}

/// `v` turned about the unit vector `axis`, by the angle whose cosine and sine are `by`.
constexpr Vec3 turned(const Vec3& v, const Vec3& axis, const Vec2& by) {
  const Vec3 along = axis * dot(v, axis);
  return along + (v - along) * by.x + cross(axis, v) * by.y;
}

}  // namespace impinge::detail::meshing
