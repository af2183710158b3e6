#pragma once

#include "impinge/query/contact.h"
#include "impinge/shape/shape.h"

namespace impinge::detail::robotics {

/// The derivative of a signed distance by B's angular velocity about the origin; that by its velocity is the normal.
/// `contact` is what `closest_points` gave for the shapes at these poses.
Vec3 distance_moment(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, const Contact& contact);

}  // namespace impinge::detail::robotics
