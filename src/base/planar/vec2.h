#pragma once

#include <cmath>
#include <cstddef>

namespace impinge::detail::planar {

/// A point in a plane.
struct Vec2 {
  double x = 0;
  double y = 0;

  constexpr double operator[](std::size_t axis) const { return axis == 0 ? x : y; }
  constexpr double& operator[](std::size_t axis) { return axis == 0 ? x : y; }

  friend constexpr bool operator==(const Vec2&, const Vec2&) = default;

  // Friends, so that they hide none of the functions for Vec3.
  friend constexpr Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(const Vec2& v, double k) { return {v.x * k, v.y * k}; }
  friend constexpr double dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
  friend constexpr double cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }
  friend constexpr Vec2 lerp(const Vec2& a, const Vec2& b, double share) { return a + (b - a) * share; }
  friend double length(const Vec2& v) { return std::sqrt(dot(v, v)); }
};

/// Twice the area of a triangle, positive if it is anticlockwise.
constexpr double turn(const Vec2& a, const Vec2& b, const Vec2& c) { return cross(b - a, c - a); }

constexpr Vec2 left_of(const Vec2& v) { return {-v.y, v.x}; }

}  // namespace impinge::detail::planar
