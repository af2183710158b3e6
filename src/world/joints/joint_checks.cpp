#include "world/joints/joint_checks.h"

#include <algorithm>
#include <numbers>
#include <string>

#include "base/ranges.h"
#include "world/bodies/body_checks.h"
#include "world/joints/joint_frames.h"

namespace impinge::detail {
namespace {

/// A wheel's axle must leave its steering axis by at least this sine.
constexpr double least_axle_sine = 0.01;

Result<> check_settings_apply(const JointDef& def) {
  const bool moves = def.type != JointType::fixed;
  const bool is_ball = def.type == JointType::ball;
  const bool is_wheel = def.type == JointType::wheel;
  const std::pair<const char*, bool> strays[] = {
      {"limits", def.limits && (!moves || is_ball)},
      {"motor", def.motor && !moves},
      {"spring", def.spring && !moves},
      {"position", def.position != 0 && !moves},
      {"cone", def.cone && !is_ball},
      {"twist", def.twist && !is_ball},
      {"aim", def.aim != Vec3{} && !is_ball},
      {"axis_b", def.axis_b && !is_ball && !is_wheel},
      {"anchor_b", def.anchor_b && def.type != JointType::distance},
      {"steering", def.steering && !is_wheel},
      {"travel", def.travel != 0 && !is_wheel},
      {"steer", def.steer != 0 && !is_wheel},
  };
  for (const auto& [name, is_stray] : strays) {
    if (!is_stray) continue;
    return Error{name + (": a " + std::string(joint_type_names[std::size_t(def.type)]) + " joint does not take it")};
  }
  return {};
}

Result<> check_limits(const char* name, const std::optional<JointLimits>& limits, double least, double most,
                      const char* range) {
  if (!limits) return {};
  const Result<> finite = validate_ranges({{name, limits->lower, Allowed::any}, {name, limits->upper, Allowed::any}});
  if (!finite) return finite.error();
  if (limits->lower > limits->upper) return Error{name + std::string(": the lower is above the upper")};
  if (limits->lower < least || limits->upper > most) return Error{name + std::string(": ") + range};
  return {};
}

Result<> check_motor(const char* name, const std::optional<JointMotor>& motor) {
  if (!motor) return {};
  const Result<> checked =
      validate_ranges({{"speed", motor->speed, motor->position ? Allowed::not_negative : Allowed::any},
                       {"position", motor->position.value_or(0), Allowed::any},
                       {"max_force", motor->max_force, Allowed::not_negative}});
  return checked ? checked : within(name, checked.error());
}

Result<> check_axis(const char* name, const Vec3& axis) {
  if (auto checked = check_vector(axis, name); !checked) return checked;
  if (length(axis) < 1e-30) return Error{name + std::string(": must not be zero")};
  return {};
}

bool is_saved_frame(const Pose& frame) {
  return is_usable(frame.position) && std::abs(dot(frame.rotation, frame.rotation) - 1) <= tolerance::saved_unit_length;
}

}  // namespace

Result<> check_joint(const WorldData& world, const JointDef& def) {
  if (def.type > JointType::wheel) return Error{"type: must be fixed, hinge, slider, ball, distance or wheel"};
  if (def.a != BodyId{} && !world.contains(def.a)) return within("a", unknown_body(def.a));
  if (!world.contains(def.b)) return within("b", unknown_body(def.b));
  if (def.a == def.b) return Error{"a body cannot be joined to itself"};
  const JointSpring spring = def.spring.value_or(JointSpring{});
  const double pi = std::numbers::pi;
  for (const Result<>& checked :
       {check_settings_apply(def), check_vector(def.aim, "aim"), check_motor("motor", def.motor),
        check_motor("steering", def.steering), check_limits("twist", def.twist, -pi, pi, "must be from -pi to pi"),
        check_limits("limits", def.limits, def.type == JointType::distance ? 0 : -Aabb::unbounded, Aabb::unbounded,
                     "a length cannot be negative"),
        validate_ranges({{"spring: stiffness", spring.stiffness, Allowed::not_negative},
                         {"spring: damping", spring.damping, Allowed::not_negative},
                         {"spring: rest", spring.rest, Allowed::any},
                         {"cone", def.cone.value_or(1), Allowed::positive},
                         {"break_force", def.break_force.value_or(1), Allowed::positive},
                         {"break_torque", def.break_torque.value_or(1), Allowed::positive}})}) {
    if (!checked) return checked;
  }
  if (def.cone > pi) return Error{"cone: must be at most pi, as it is in radians"};
  return {};
}

Result<> check_new_joint(const WorldData& world, const JointDef& def) {
  for (const Result<>& checked : {check_joint(world, def), check_vector(def.anchor, "anchor"),
                                  check_vector(def.anchor_b.value_or(Vec3{}), "anchor_b"), check_axis("axis", def.axis),
                                  check_axis("axis_b", def.axis_b.value_or(def.axis)),
                                  validate_ranges({{"position", def.position, Allowed::any},
                                                   {"travel", def.travel, Allowed::any},
                                                   {"steer", def.steer, Allowed::any}})}) {
    if (!checked) return checked;
  }
  const auto is_static = [&](BodyId id) {
    return id == BodyId{} || world.movements[id.index].motion == BodyMotion::fixed;
  };
  if (is_static(def.a) && is_static(def.b)) return Error{"neither of its bodies can move"};
  if (def.type == JointType::distance && !def.anchor_b) return Error{"anchor_b: a distance joint needs it"};
  if (is_rod(def) && def.anchor == *def.anchor_b) return Error{"its two anchors coincide: use a ball joint"};
  if (def.type != JointType::wheel) return {};
  if (!def.axis_b) return Error{"axis_b: a wheel needs it, as its axle"};
  if (length(cross(normalized(def.axis), normalized(*def.axis_b))) < least_axle_sine)
    return Error{"axis_b: a wheel's axle cannot lie along its suspension"};
  return {};
}

Result<> check_joint_state(const WorldData& world, const JointState& joint) {
  if (auto checked = check_joint(world, joint.def); !checked) return checked;
  if (!is_saved_frame(joint.frame_a) || !is_saved_frame(joint.frame_b)) return Error{"a frame of it is not a pose"};
  const bool is_held_well = joint.def.type == JointType::wheel ? std::abs(joint.held) < 1 : is_size(joint.held);
  if (!is_held_well || !is_usable(joint.angle)) return Error{"its length or angle is out of range"};
  const auto is_force = [](double force) { return std::isfinite(force); };
  if (!is_finite(joint.force) || !is_finite(joint.torque) || !std::ranges::all_of(joint.row_forces, is_force))
    return Error{"a force of it is not finite"};
  return {};
}

}  // namespace impinge::detail
