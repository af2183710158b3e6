#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "impinge/base/pose.h"
#include "impinge/shape/shape.h"
#include "impinge/world/materials.h"

namespace impinge {

/// Names a body of a `World`. Once the body is removed its handle is stale, and using it is an error: it never names
/// another body. The default names none.
struct BodyId {
  /// The index of the handle that names no body.
  static constexpr std::uint32_t none = 0xffffffff;

  /// Small, and unique among the living bodies, so it can index an array of your own.
  std::uint32_t index = none;
  std::uint32_t generation = 0;  ///< tells apart the bodies that have had this index

  /// Equal in every field.
  friend constexpr bool operator==(const BodyId&, const BodyId&) = default;
  /// By index, and then by generation.
  friend constexpr std::strong_ordering operator<=>(const BodyId& a, const BodyId& b) {
    return a.index != b.index ? a.index <=> b.index : a.generation <=> b.generation;
  }
};

/// What moves a body.
enum class BodyMotion : std::uint8_t {
  fixed,      ///< static: it has no velocity, and is not tested against other static bodies
  kinematic,  ///< moved by you or by its velocity, and never pushed
  dynamic,    ///< moved by forces and contacts
};

/// The motions that a dynamic body cannot make, in the world's axes.
struct AxisLocks {
  bool x = false;   ///< its centre of mass does not move along x
  bool y = false;   ///< nor along y
  bool z = false;   ///< nor along z
  bool rx = false;  ///< it does not turn about x
  bool ry = false;  ///< nor about y
  bool rz = false;  ///< nor about z

  /// Equal in every field.
  friend constexpr bool operator==(const AxisLocks&, const AxisLocks&) = default;
};

/// A body, as it is added and as it is read back. Without dynamics, only the first three groups matter.
struct BodyDef {
  Pose pose;                                ///< of the shape's origin
  Shape shape;                              ///< in the body's own frame
  BodyMotion motion = BodyMotion::dynamic;  ///< what moves it

  /// It reports contacts, and neither pushes nor is pushed. A `Ray` shape, which needs a finite length, always acts so.
  /// Sensors and rays do not see each other.
  bool sensor = false;
  bool nearest_hit_only = false;  ///< a ray reports only the first body in its way

  /// Two bodies are tested only if each one's `layers` share a bit with the other's `mask`.
  std::uint32_t layers = 1;
  std::uint32_t mask = 0xffffffff;  ///< see `layers`

  /// The pairs of a body that is awake are tested at every update; those of others only when one of the two changes.
  /// A body with a velocity is always awake; a static one never is, and a kinematic one wakes only for a velocity.
  bool awake = true;
  bool can_sleep = true;  ///< false keeps it awake, with all that leans on it

  Vec3 velocity;          ///< m/s in the world frame, of the centre of mass (the origin, unless it is dynamic)
  Vec3 angular_velocity;  ///< rad/s in the world frame

  /// Kilograms. If empty it is `density` times the volume, so a dynamic shape without volume needs one.
  std::optional<double> mass;
  double density = 1000;  ///< kg/m³

  double friction = 0.5;       ///< Coulomb's coefficient; a pair takes the geometric mean
  double restitution = 0;      ///< from 0 to 1
  double linear_damping = 0;   ///< per second
  double angular_damping = 0;  ///< per second
  double gravity_scale = 1;    ///< multiplies the step's gravity for this body

  std::uint64_t user_data = 0;  ///< yours

  std::optional<Vec3> centre_of_mass;  ///< in the body's frame. If empty, it is the shape's
  /// In kg m², about the centre of mass and in the body's frame. If empty, it is the shape's about the shape's centre.
  std::optional<Mat3> inertia;
  AxisLocks lock;  ///< any velocity along or about these is dropped

  /// A length: rolling is resisted by a torque of this times the normal force. A pair takes the larger.
  double rolling_resistance = 0;
  Vec3 surface_velocity;  ///< m/s in the body's frame, at which its surface drags things along as a conveyor does
  /// For a mesh or a height field, in place of `friction` and `restitution`. A compound's children can have their own.
  std::optional<TriangleMaterials> triangle_materials;

  /// Where a kinematic body goes during the next step, and then stays. The step sets its velocities.
  std::optional<Pose> target;
};

}  // namespace impinge
