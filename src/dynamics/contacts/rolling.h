#pragma once

#include <optional>

#include "impinge/query/contact.h"
#include "impinge/shape/shape.h"

// A round body's point of contact travels over it, but a step holds each point still, and so does the reuse of points.
// The lag would drive a ball along and make an egg rock ever harder.

namespace impinge::detail {

/// Whether some part of the shape may be round.
bool may_roll(const Shape& shape);

/// A dynamic body that may roll, and is no ball or capsule about its centre of mass.
struct CurvedBody {
  const Shape* shape = nullptr;
  Quat rotation;
  Quat midway;  ///< its rotation at the mean time of the sub-steps' starts
  Vec3 local_centre;
};

/// From the centre of mass to where the body bears during this step, near `offset`. `outward` is the contact's normal
/// pointing away from it. Empty where it is not round.
std::optional<Vec3> bearing_offset(const CurvedBody& body, const Feature& feature, const Vec3& offset,
                                   const Vec3& outward);

}  // namespace impinge::detail
