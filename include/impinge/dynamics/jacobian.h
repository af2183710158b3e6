#pragma once

#include <span>
#include <vector>

#include "impinge/dynamics/collision.h"
#include "impinge/dynamics/solver.h"

// Jacobians of a world's bodies. A body's six velocities are those of `BodyDef`: the velocity of its centre of mass and
// then its angular velocity, both in the world frame.
//
// Each function fails for a body that is stale or was never there, and for a number that is not finite.

namespace impinge {

/// Its product with a body's six velocities is how fast a point of that body moves along a direction.
struct JacobianRow {
  Vec3 linear;   ///< multiplies the velocity of the centre of mass
  Vec3 angular;  ///< multiplies the angular velocity

  /// That product, in m/s.
  constexpr double times(const Vec3& velocity, const Vec3& angular_velocity) const {
    return dot(linear, velocity) + dot(angular, angular_velocity);
  }

  /// Equal in every field.
  friend constexpr bool operator==(const JacobianRow&, const JacobianRow&) = default;
};

/// J = J_i - J_j, so J·v is `i.times(i's velocities) - j.times(j's velocities)`. Along a contact's normal that is the
/// speed at which the two part, and the contact's rule is J·v ≥ 0.
struct ContactJacobian {
  JacobianRow i;  ///< of the side that moves along the direction to separate
  JacobianRow j;  ///< of the other side

  /// Equal in every field.
  friend constexpr bool operator==(const ContactJacobian&, const ContactJacobian&) = default;
};

/// `point` and `direction` are in the world frame. The row of the world, or of a static body, is zero.
Result<JacobianRow> point_jacobian(const World& world, Attachment attachment, const Vec3& point, const Vec3& direction);

/// The `point_jacobian` of both sides.
Result<ContactJacobian> contact_jacobian(const World& world, Attachment i, Attachment j, const Vec3& point,
                                         const Vec3& direction);

/// J·v with the bodies' present velocities.
Result<double> parting_speed(const World& world, Attachment i, Attachment j, const Vec3& point, const Vec3& direction);

/// A contact for `solve_contacts`, in a system with six velocities for each of `bodies` in turn. Its friction and
/// restitution are combined as `step` does it; the world takes on those of the body. Also fails if `normal` is zero, or
/// if i or j can move and is not among `bodies`.
Result<ContactConstraint> contact_constraint(const World& world, std::span<const BodyId> bodies, Attachment i,
                                             Attachment j, const Vec3& point, const Vec3& normal,
                                             double penetration_depth);

/// M⁻¹ of that system, row after row. It is zero for a body that is not dynamic.
Result<std::vector<double>> inverse_mass_matrix(const World& world, std::span<const BodyId> bodies);

}  // namespace impinge
