#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "impinge/world/body.h"

namespace impinge {

/// Names a joint of a `World`. Like a `BodyId`, it is stale once the joint, or either of its bodies, is removed.
struct JointId {
  /// The index of the handle that names no joint.
  static constexpr std::uint32_t none = 0xffffffff;

  std::uint32_t index = none;    ///< small, and unique among the living joints
  std::uint32_t generation = 0;  ///< tells apart the joints that have had this index

  /// Equal in every field.
  friend constexpr bool operator==(const JointId&, const JointId&) = default;
  /// By index, and then by generation.
  friend constexpr std::strong_ordering operator<=>(const JointId& a, const JointId& b) {
    return a.index != b.index ? a.index <=> b.index : a.generation <=> b.generation;
  }
};

/// What a joint leaves free. Its position is the first thing named, in radians or metres.
enum class JointType : std::uint8_t {
  fixed,     ///< nothing
  hinge,     ///< B's turn about the axis, by the right hand
  slider,    ///< B's travel along the axis
  ball,      ///< B's twist about the axis, and its swing away from it
  distance,  ///< all but the length from `anchor` to `anchor_b`; with limits, a motor or a spring, that too
  wheel,     ///< B's spin about `axis_b`, its travel along `axis`, and its steering about `axis`
};

/// The name of each `JointType` in files and in Python, in the order of its values.
inline constexpr std::array<std::string_view, 6> joint_type_names{"fixed", "hinge",    "slider",
                                                                  "ball",  "distance", "wheel"};

/// The range that a position may take. Equal ends hold it there.
struct JointLimits {
  double lower = 0;  ///< the least
  double upper = 0;  ///< the most

  /// Equal in every field.
  friend constexpr bool operator==(const JointLimits&, const JointLimits&) = default;
};

/// Holds a speed or a position. With a speed of 0 and no position, it is a brake, or friction in the joint.
struct JointMotor {
  double speed = 0;  ///< the speed to hold; with a `position`, the most at which to go there, where 0 means any
  std::optional<double> position;  ///< where to go and stay. It brakes in time, so there is nothing to tune
  double max_force = 1e30;         ///< in N, or in N m for a turn

  /// Equal in every field.
  friend constexpr bool operator==(const JointMotor&, const JointMotor&) = default;
};

/// A spring and a damper side by side. It is stable at any stiffness.
struct JointSpring {
  double stiffness = 0;  ///< N/m, or N m/rad
  double damping = 0;    ///< N s/m, or N m s/rad
  double rest = 0;       ///< the position at which it gives no force

  /// Equal in every field.
  friend constexpr bool operator==(const JointSpring&, const JointSpring&) = default;
};

/// A joint, as it is added and as it is read back. Points and axes are in the world frame, as the bodies stand then.
struct JointDef {
  JointType type = JointType::fixed;  ///< what it leaves free
  BodyId a;                           ///< the default handle stands for the world
  BodyId b;                           ///< the body whose motion against A is the joint's

  Vec3 anchor;                   ///< where the two are joined
  Vec3 axis{0, 0, 1};            ///< on A, of any length
  std::optional<Vec3> anchor_b;  ///< a distance joint's end on B, which it needs
  std::optional<Vec3> axis_b;    ///< on B: a wheel's axle, which it needs, or a ball's axis if that is not `axis`

  double position = 0;  ///< what the position is as the bodies stand. A distance joint's is always its length
  double travel = 0;    ///< likewise a wheel's, along `axis`
  double steer = 0;     ///< and its angle about `axis`

  std::optional<JointLimits> limits;  ///< of the position; for a wheel, of its travel. A ball has `twist` instead
  std::optional<JointMotor> motor;    ///< drives the position. A ball's acts about three axes, with its force on each
  std::optional<JointSpring> spring;  ///< acts on the position; for a wheel, on its travel; for a ball, on all turns

  std::optional<double> cone;        ///< the most that a ball's axis on B may swing from that on A, up to π
  std::optional<JointLimits> twist;  ///< a ball's limits about its axis, within ±π
  /// The swing at which a ball's spring and position motor aim: an axis square to `axis`, in A's own frame, times the
  /// angle. The twist that they aim at is their `rest` or `position`.
  Vec3 aim;
  std::optional<JointMotor> steering;  ///< drives a wheel's `steer`. Without one it is held at 0

  std::optional<double> break_force;   ///< in N: it breaks if the mean force of a step would pass this
  std::optional<double> break_torque;  ///< likewise in N m, about the anchor on B
  bool broken = false;                 ///< it holds nothing, and its bodies collide
  bool collide = false;                ///< whether the two bodies touch each other while it holds

  std::uint64_t user_data = 0;  ///< yours

  /// Equal in every field.
  friend constexpr bool operator==(const JointDef&, const JointDef&) = default;
};

/// What a joint is doing.
struct JointReading {
  double position = 0;  ///< see `JointType`. A hinge and a wheel count whole turns
  double speed = 0;     ///< of the position
  double travel = 0;    ///< a wheel's, along its suspension
  double steer = 0;     ///< a wheel's angle about its suspension
  double swing = 0;     ///< the angle between a ball's two axes
  double gap = 0;       ///< how far it has come apart in a direction that it holds, in metres
  Vec3 force;           ///< on B, in the world frame: the mean of the last step in which it was awake
  Vec3 torque;          ///< likewise, about the anchor on B
  bool broken = false;  ///< as in `JointDef`
};

/// A joint broke. Its handle stays good.
struct JointBreak {
  JointId joint;                ///< which
  BodyId a;                     ///< as in its `JointDef`
  BodyId b;                     ///< likewise
  Vec3 force;                   ///< what it would have had to bear, as in `JointReading`
  Vec3 torque;                  ///< likewise
  std::uint64_t user_data = 0;  ///< the joint's

  /// Equal in every field.
  friend constexpr bool operator==(const JointBreak&, const JointBreak&) = default;
};

/// Calls `visit(name, field)` for each field of a `JointDef`, which may be const, under its name in files and Python.
template <typename Def, typename Visit>
void for_each_joint_field(Def& def, Visit visit) {
  // This fails to compile when `JointDef` gains a field.
  auto& [type, a, b, anchor, axis, anchor_b, axis_b, position, travel, steer, limits, motor, spring, cone, twist, aim,
         steering, break_force, break_torque, broken, collide, user_data] = def;
  visit("type", type);
  visit("a", a);
  visit("b", b);
  visit("anchor", anchor);
  visit("axis", axis);
  visit("anchor_b", anchor_b);
  visit("axis_b", axis_b);
  visit("position", position);
  visit("travel", travel);
  visit("steer", steer);
  visit("limits", limits);
  visit("motor", motor);
  visit("spring", spring);
  visit("cone", cone);
  visit("twist", twist);
  visit("aim", aim);
  visit("steering", steering);
  visit("break_force", break_force);
  visit("break_torque", break_torque);
  visit("broken", broken);
  visit("collide", collide);
  visit("user_data", user_data);
}

}  // namespace impinge
