#pragma once

#include <algorithm>
#include <optional>

#include "dynamics/solver/movers.h"

// A round body's point of contact travels over it, but a step holds each point still, and so does the reuse of points.
// The lag would drive a ball along and make an egg rock ever harder.

namespace impinge::detail {

/// Whether some part of the shape may be round.
bool may_roll(const Shape& shape);

/// From the centre of mass to where the body bears during this step, near `offset`. Empty where it is not round.
std::optional<Vec3> bearing_offset(const BodyFrame& body, const Feature& feature, const Vec3& offset,
                                   const Vec3& outward);

/// How far across the contact a point must move to lie where the body bears during this step. `offset` is from its
/// centre of mass, and `outward` is the contact's normal pointing away from it. False where the body is not round.
[[gnu::always_inline]] inline bool find_rolling_shift(const BodyFrame& body, const Feature& feature, const Vec3& offset,
                                                      const Vec3& outward, Vec3& shift) {
  Vec3 move = -offset;
  if (const auto* capsule = std::get_if<Capsule>(body.rolling_shape); capsule && body.local_centre == Vec3{}) {
    const double height = dot(body.rotation.z, offset) - dot(body.midway_axis, outward) * capsule->radius;
    move += body.midway_axis * std::min(std::max(height, -capsule->half_length), capsule->half_length);
  } else if (!std::holds_alternative<Sphere>(*body.rolling_shape) || body.local_centre != Vec3{}) {
    const std::optional<Vec3> bearing = bearing_offset(body, feature, offset, outward);
    if (!bearing) return false;
    move += *bearing;
  }
  const Vec3 across = move - outward * dot(move, outward);
  // A longer one is no lag: the body tumbles, or the point is where some edge cuts it.
  constexpr double longest = 0.2;
  if (!(length_squared(across) <= longest * longest * length_squared(offset))) return false;
  shift = across;
  return true;
}

}  // namespace impinge::detail
