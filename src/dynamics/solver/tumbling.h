#pragma once

#include "impinge/base/mat3.h"
#include "world/bodies/body_parts.h"

// A body *whirls* when its spin changes much within one step: it tumbles fast, as a thin rod does after a hit, or a
// torque acts on it. Its angular momentum is then carried over the step, instead of its angular velocity.

namespace impinge::detail {

/// The rotation vector that takes a free body to where it has tumbled after one step. Both that and `turn`, which is
/// its angular velocity times the step, are in the body's frame.
Vec3 tumbled_turn(const BodyMass& mass, const Vec3& turn);

/// The same for its axis alone, if it has one: that goes round the angular momentum.
Vec3 precession_of(const BodyMass& mass, const Vec3& turn);

/// The angular velocity of a body that had `spin` at the rotation `from`, and now is at `to`. It has the same energy,
/// and the nearest angular momentum that this allows: the same one, if the body tumbled freely. All in the world frame.
Vec3 spin_after_turn(const BodyMass& mass, const Vec3& spin, const Quat& from, const Quat& to);

}  // namespace impinge::detail
