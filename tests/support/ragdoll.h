#pragma once

#include <vector>

#include "impinge/world/world.h"

namespace impinge::testing {

/// A capsule, and the joint that holds it to its parent. Knees and elbows are hinges, and the rest are balls.
struct Limb {
  Capsule shape;
  Pose pose;
  int parent = -1;
  JointDef joint;  ///< with no bodies yet
};

/// Eleven capsules that stand on `pose`'s origin, 1.8 m tall along its z, with the arms out along its x.
inline std::vector<Limb> ragdoll(const Pose& pose) {
  std::vector<Limb> limbs;
  const auto add = [&](int parent, const Vec3& from, const Vec3& to, double radius, JointDef joint) {
    const Vec3 along = normalized(to - from);
    const Vec3 x = perpendicular(along);
    joint.anchor = to_world(pose, from);
    joint.axis = rotate(pose.rotation, joint.type == JointType::hinge ? joint.axis : along);
    limbs.push_back({{radius, length(to - from) / 2 - radius},
                     pose * Pose{(from + to) / 2, Quat::from_matrix({x, cross(along, x), along})},
                     parent,
                     joint});
    return static_cast<int>(limbs.size() - 1);
  };
  const auto ball = [](double cone, double twist) {
    return JointDef{.type = JointType::ball, .cone = cone, .twist = JointLimits{-twist, twist}};
  };
  const auto hinge = [](const Vec3& axis) {
    return JointDef{.type = JointType::hinge, .axis = axis, .limits = JointLimits{0, 2.3}};
  };
  const int hips = add(-1, {-0.18, 0, 1.02}, {0.18, 0, 1.02}, 0.12, {});
  const int chest = add(hips, {0, 0, 1.14}, {0, 0, 1.54}, 0.14, ball(0.5, 0.4));
  add(chest, {0, 0, 1.54}, {0, 0, 1.8}, 0.1, ball(0.6, 0.8));
  for (const double side : {-1.0, 1.0}) {
    const int arm = add(chest, {0.16 * side, 0, 1.44}, {0.46 * side, 0, 1.44}, 0.055, ball(1.4, 0.8));
    add(arm, {0.46 * side, 0, 1.44}, {0.82 * side, 0, 1.44}, 0.05, hinge({0, 0, side}));
    const int thigh = add(hips, {0.1 * side, 0, 0.94}, {0.1 * side, 0, 0.48}, 0.08, ball(1, 0.4));
    add(thigh, {0.1 * side, 0, 0.48}, {0.1 * side, 0, 0}, 0.06, hinge({-1, 0, 0}));
  }
  return limbs;
}

/// Returns its bodies.
inline std::vector<BodyId> add_ragdoll(World& world, const Pose& pose, const Vec3& velocity = {}) {
  std::vector<BodyId> bodies;
  for (Limb limb : ragdoll(pose)) {
    bodies.push_back(*world.add({.pose = limb.pose, .shape = limb.shape, .velocity = velocity}));
    if (limb.parent < 0) continue;
    limb.joint.a = bodies[static_cast<std::size_t>(limb.parent)];
    limb.joint.b = bodies.back();
    *world.add_joint(limb.joint);
  }
  return bodies;
}

}  // namespace impinge::testing
