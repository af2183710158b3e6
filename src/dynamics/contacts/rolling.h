#pragma once

#include <optional>

#include "dynamics/solver/movers.h"

// A round body's point of contact travels over it, but a step holds each point still, and so does the reuse of points.
// The lag would drive a ball along and make an egg rock ever harder.

namespace impinge::detail {

/// Whether some part of the shape may be round.
bool may_roll(const Shape& shape);

/// How far across the contact a point must move to lie where the body bears during this step. `offset` is from its
/// centre of mass, and `outward` is the contact's normal pointing away from it. Empty where the body is not round.
std::optional<Vec3> rolling_shift(const BodyFrame& body, const Feature& feature, const Vec3& offset,
                                  const Vec3& outward);

}  // namespace impinge::detail
