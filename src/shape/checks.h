#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "base/tolerances.h"
#include "impinge/shape/shape.h"

// What the library accepts. The tests are quick and inline; the errors are worded only once a test has failed.

namespace impinge::detail {

// Doubles of one sign are ordered as their bits are, with NaN last. Comparing those leaves the floating-point units
// free.
inline constexpr auto largest_length_bits = std::bit_cast<std::uint64_t>(tolerance::largest_length);

inline bool is_usable(double value) { return std::bit_cast<std::uint64_t>(value) << 1 <= largest_length_bits << 1; }
inline bool is_usable(const Vec3& v) { return is_usable(v.x) && is_usable(v.y) && is_usable(v.z); }
inline bool is_size(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (bits <= largest_length_bits) [[likely]] {
    return true;
  }
  return bits == std::bit_cast<std::uint64_t>(-0.0);
}
inline bool is_size(const Vec3& v) { return is_size(v.x) && is_size(v.y) && is_size(v.z); }

/// Whether a vector or a quaternion with this squared length can be normalised to full precision.
inline bool is_direction(double squared) {
  return squared >= tolerance::least_squared_direction && squared <= 1 / tolerance::least_squared_direction;
}

inline bool is_unit(const Quat& q) { return std::abs(dot(q, q) - 1) <= tolerance::unit_quaternion; }

[[gnu::always_inline]] inline bool is_usable(const Pose& pose) {
  return is_usable(pose.position) && (is_unit(pose.rotation) || is_direction(dot(pose.rotation, pose.rotation)));
}

bool is_usable_shape(const Shape& shape);

/// The simplest queries take so little time that a call would show.
[[gnu::always_inline]] inline bool is_usable(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) return is_size(box->half_extents);
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return is_size(sphere->radius);
  if (const auto* capsule = std::get_if<Capsule>(&shape))
    return is_size(capsule->radius) && is_size(capsule->half_length);
  return std::holds_alternative<Mesh>(shape) || is_usable_shape(shape);
}

/// Each says why the value, which failed its test, is refused.
Error unusable(const std::string& what, double value);
Error unusable(const std::string& what, const Vec3& value);

/// As `validate`, but the ray may have no end.
Result<> validate_ray(const Ray& ray);

/// `error` with `place` before its message.
Error within(const std::string& place, const Error& error);

/// A usable pose with its quaternion at unit length. One that is already there keeps its bits.
[[gnu::always_inline]] inline Pose with_unit_rotation(const Pose& pose) {
  if (is_unit(pose.rotation)) [[likely]] {
    return pose;
  }
  return {pose.position, normalized(pose.rotation)};
}

}  // namespace impinge::detail
