#include "world/joints/joint_frames.h"

namespace impinge::detail {
namespace {

constexpr Vec3 frame_axis{0, 0, 1};

Quat frame_with(const Vec3& x, const Vec3& z) { return Quat::from_matrix({x, cross(z, x), z}); }

/// The shortest turn from one unit vector to another.
Quat swing_between(const Vec3& from, const Vec3& to) {
  const Vec3 half_way = normalized(from + to, perpendicular(from));
  const Vec3 axis = cross(from, half_way);
  return normalized(Quat{axis.x, axis.y, axis.z, dot(from, half_way)});
}

/// The angle, a whole number of turns from `angle`, that is nearest to `near`.
double unwound(double angle, double near) {
  const double turn = 2 * std::numbers::pi;
  return angle + turn * std::round((near - angle) / turn);
}

/// B's turn about z, from -π to π.
double twist_between(const Quat& a, const Quat& b) {
  const Quat turn = inverse(a) * b;
  return 2 * arc_tangent(turn.w < 0 ? -turn.z : turn.z, std::abs(turn.w));
}

Pose on_body(const WorldData& world, BodyId body, const Pose& frame) {
  const Pose local = body == BodyId{} ? frame : relative(world.poses[body.index], frame);
  return {local.position, normalized(local.rotation)};
}

}  // namespace

JointState attach_joint(const WorldData& world, JointId id, const JointDef& def) {
  const Vec3 axis = normalized(def.axis);
  const Vec3 axis_b = normalized(def.axis_b.value_or(axis));
  Pose a{def.anchor, frame_with(perpendicular(axis), axis)};
  Pose b = a;
  JointState joint{id, def};
  switch (def.type) {
    case JointType::fixed:
      break;
    case JointType::hinge:
      joint.angle = def.position;
      [[fallthrough]];
    case JointType::ball:
      b.rotation = swing_between(axis, axis_b) * a.rotation * turn_about(frame_axis, def.position);
      break;
    case JointType::slider:
      a.position -= axis * def.position;
      break;
    case JointType::distance:
      b.position = def.anchor_b.value_or(def.anchor);
      joint.held = length(b.position - a.position);
      break;
    case JointType::wheel: {
      const Vec3 forward = normalized(cross(axis, axis_b));
      a = {def.anchor - axis * def.travel, frame_with(cross(forward, axis), axis) * turn_about(frame_axis, -def.steer)};
      b.rotation = frame_with(forward, axis_b) * turn_about(frame_axis, def.position);
      joint.held = dot(axis, axis_b);
      joint.angle = def.position;
    }
  }
  joint.frame_a = on_body(world, def.a, a);
  joint.frame_b = on_body(world, def.b, b);
  return joint;
}

JointReading read_joint(const WorldData& world, const JointState& joint) {
  const JointDef& def = joint.def;
  const Pose a = frame_in_world(world, def.a, joint.frame_a);
  const Pose b = frame_in_world(world, def.b, joint.frame_b);
  const Mat3 axes_a = to_matrix(a.rotation);
  const Mat3 axes_b = to_matrix(b.rotation);
  const Vec3 apart = b.position - a.position;
  Vec3 velocity = world.velocity_at(def.b.index, b.position);
  Vec3 spin = world.movements[def.b.index].angular_velocity;
  if (def.a != BodyId{}) {
    velocity -= world.velocity_at(def.a.index, b.position);
    spin -= world.movements[def.a.index].angular_velocity;
  }
  JointReading reading{.gap = length(apart), .force = joint.force, .torque = joint.torque, .broken = def.broken};
  const double along = dot(apart, axes_a.z);
  const Vec3 forward = cross(axes_a.z, axes_b.z);
  const double cosine = dot(axes_a.z, axes_b.z);
  switch (def.type) {
    case JointType::fixed:
      break;
    case JointType::hinge:
      reading.position = unwound(twist_between(a.rotation, b.rotation), joint.angle);
      reading.speed = dot(spin, axes_a.z);
      break;
    case JointType::ball:
      reading.position = twist_between(a.rotation, b.rotation);
      reading.speed = cosine > -1 ? dot(spin, axes_a.z + axes_b.z) / (1 + cosine) : 0;
      reading.swing = arc_tangent(length(forward), cosine);
      break;
    case JointType::slider:
      reading.position = along;
      reading.speed = dot(velocity, axes_a.z);
      reading.gap = length(apart - axes_a.z * along);
      break;
    case JointType::distance: {
      const JointLimits range = def.limits.value_or(JointLimits{joint.held, joint.held});
      reading.position = length(apart);
      reading.speed = dot(velocity, normalized(apart, {}));
      const double outside = std::max({range.lower - reading.position, reading.position - range.upper, 0.0});
      reading.gap = def.limits || is_rod(def) ? outside : 0;
      break;
    }
    case JointType::wheel:
      reading.position = unwound(arc_tangent(-dot(forward, axes_b.y), dot(forward, axes_b.x)), joint.angle);
      reading.speed = dot(spin, axes_b.z - axes_a.z * joint.held) / (1 - joint.held * joint.held);
      reading.travel = along;
      reading.steer = arc_tangent(dot(axes_b.z, axes_a.y), dot(axes_b.z, axes_a.x));
      reading.gap = length(apart - axes_a.z * along);
  }
  return reading;
}

JointDef present_definition(const WorldData& world, const JointState& joint) {
  JointDef def = joint.def;
  const JointReading reading = read_joint(world, joint);
  const Pose a = frame_in_world(world, def.a, joint.frame_a);
  const Pose b = frame_in_world(world, def.b, joint.frame_b);
  const bool slides = def.type == JointType::slider || def.type == JointType::wheel;
  def.anchor = slides ? b.position : a.position;
  def.axis = rotate(a.rotation, frame_axis);
  if (def.type == JointType::distance) def.anchor_b = b.position;
  if (def.type == JointType::ball || def.type == JointType::wheel) def.axis_b = rotate(b.rotation, frame_axis);
  def.position = reading.position;
  def.travel = reading.travel;
  def.steer = reading.steer;
  return def;
}

}  // namespace impinge::detail
