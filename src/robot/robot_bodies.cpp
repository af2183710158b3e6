#include "impinge/robot/robot_bodies.h"

#include <algorithm>
#include <set>

#include "base/arc_tangent.h"
#include "base/ranges.h"
#include "base/sin_cos.h"
#include "impinge/query/pair.h"
#include "robot/frame_bodies.h"
#include "robot/tolerances.h"
#include "shape/checks.h"

namespace impinge {

using namespace detail;
using namespace detail::robotics;

namespace detail::robotics {
namespace {

constexpr std::uint32_t floating_axes = 6;

/// Which of a robot's frames have a body and which axes a joint, each in the order of their handles.
struct Places {
  explicit Places(const RobotData& robot) : joint_of_axis(robot.axes.size()) {
    std::vector<bool> floats(robot.axes.size());
    for (std::size_t i = 0; i < robot.joint_axes.size(); ++i) {
      const JointAxes& joint = robot.joint_axes[i];
      for (std::uint32_t axis = joint.first; axis < joint.first + joint.count; ++axis) {
        floats[axis] = joint.count == floating_axes;
        if (joint.count == 1) joint_of_axis[axis] = &robot.def.joints[i];
      }
    }
    std::vector<bool> has_link(robot.axes.size());
    for (const LinkData& link : robot.link_data) has_link[link.frame] = true;
    for (std::uint32_t i = 0; i < robot.axes.size(); ++i) {
      const bool has_joint = i > 0 && !floats[i];
      if (has_joint) axes.push_back(i);
      if (has_joint || has_link[i]) frames.push_back(i);
    }
  }

  std::vector<std::uint32_t> frames;
  std::vector<std::uint32_t> axes;
  std::vector<const RobotJoint*> joint_of_axis;  ///< null for an axis of a joint that has several
};

/// The default handle where there is none.
template <typename Id>
Id handle_of(const std::vector<std::uint32_t>& numbers, const std::vector<Id>& ids, std::uint32_t number) {
  const auto place = static_cast<std::size_t>(std::ranges::lower_bound(numbers, number) - numbers.begin());
  return place < std::min(numbers.size(), ids.size()) && numbers[place] == number ? ids[place] : Id{};
}

/// A mimic joint has the limits of its leader, since files often give it others that contradict them.
std::optional<JointLimits> limits_of(const RobotData& robot, const JointAxis& axis) {
  const RobotVariable& variable = robot.variables[axis.variable];
  if (variable.lower == -Aabb::unbounded && variable.upper == Aabb::unbounded) return std::nullopt;
  const auto at = [&](double value) {
    return std::clamp(value, -largest_variable, largest_variable) * axis.multiplier + axis.offset;
  };
  return JointLimits{std::min(at(variable.lower), at(variable.upper)),
                     std::max(at(variable.lower), at(variable.upper))};
}

JointMotor motor_of(const RobotData& robot, const Places& places, std::uint32_t number,
                    std::span<const double> target) {
  const JointAxis& axis = robot.axes[number];
  const RobotVariable& variable = robot.variables[axis.variable];
  JointMotor motor{.position = std::clamp(target[axis.variable], variable.lower, variable.upper) * axis.multiplier +
                               axis.offset};
  const RobotJoint* joint = places.joint_of_axis[number];
  if (joint == nullptr) return motor;
  const auto leader =
      joint->mimic ? std::ranges::find(robot.def.joints, variable.name, &RobotJoint::name)->velocity : joint->velocity;
  motor.max_force = std::min(joint->effort, motor.max_force);
  motor.speed = leader < Aabb::unbounded ? leader * std::abs(axis.multiplier) : 0;
  return motor;
}

/// The pairs of frames whose bodies must not collide: no pair of their links is checked, or one that is not checked
/// overlaps already, and would push them apart for ever.
std::set<LinkPair> ignored_frames(const RobotData& robot, const std::vector<FrameLanes>& frames) {
  const std::set<LinkPair> checked(robot.self_pairs.begin(), robot.self_pairs.end());
  std::set<LinkPair> colliding;
  for (const auto& [a, b] : checked) colliding.insert({robot.link_data[a].frame, robot.link_data[b].frame});
  const auto pose = [&](const LinkData& link) { return pose_of(frames[link.frame][0]) * link.shape_pose; };
  std::set<LinkPair> ignored;
  for (std::uint32_t i = 0; i < robot.links.size(); ++i) {
    for (std::uint32_t j = 0; j < robot.links.size(); ++j) {
      const LinkData& a = robot.link_data[i];
      const LinkData& b = robot.link_data[j];
      if (a.frame >= b.frame || !a.shape || !b.shape || checked.contains({i, j})) continue;
      if (!colliding.contains({a.frame, b.frame}) || intersects(*a.shape, pose(a), *b.shape, pose(b))) {
        ignored.insert({a.frame, b.frame});
      }
    }
  }
  return ignored;
}

/// Couples two slides on one parent as a parallel gripper does, by a wedge: a light body that slides square to both,
/// with a slanted slide to each. Two stalled motors alone would let the fingers drift sideways with what they hold.
Result<> add_wedge(World& world, RobotBodies& added, const JointDef& leader, const JointDef& follower, double ratio) {
  const Vec3 across = cross(leader.axis, follower.axis);
  const Vec3 travel = length(across) > 0.1 ? normalized(across) : perpendicular(leader.axis);
  const MassProperties finger = *world.mass_properties(follower.b);
  const Result<BodyId> wedge = world.add({.pose = {leader.anchor, {}},
                                          .shape = Sphere{0},
                                          .layers = 0,
                                          .mask = 0,
                                          .mass = finger.mass / 100,
                                          .inertia = finger.inertia * 0.01});
  if (!wedge) return wedge.error();
  added.bodies.push_back(*wedge);
  for (const auto& [body, axis] : {std::pair{leader.a, travel}, std::pair{leader.b, leader.axis - travel},
                                   std::pair{follower.b, follower.axis * ratio - travel}}) {
    const Result<JointId> slide =
        world.add_joint({.type = JointType::slider, .a = body, .b = *wedge, .anchor = leader.anchor, .axis = axis});
    if (!slide) return slide.error();
    added.joints.push_back(*slide);
  }
  return {};
}

Result<> couple_mimics(World& world, RobotBodies& added, const Places& places) {
  const RobotData& robot = added.robot.data();
  for (std::size_t i = 0; i < places.axes.size(); ++i) {
    const RobotJoint* joint = places.joint_of_axis[places.axes[i]];
    if (joint == nullptr || !joint->mimic || joint->type != RobotJointType::prismatic) continue;
    const JointAxis& axis = robot.axes[places.axes[i]];
    const JointDef leader = *world.joint(*added.joint(robot.variables[axis.variable].name));
    const JointDef follower = *world.joint(added.joints[i]);
    if (leader.type != JointType::slider || leader.a != follower.a) continue;
    if (Result<> coupled = add_wedge(world, added, leader, follower, axis.multiplier); !coupled) return coupled;
  }
  return {};
}

/// The speed at which a motor follows its targets evenly. Left to itself it would rush to each and brake there, and
/// that shakes things out of a gripper.
double even_speed(const JointDef& now, double goal, double seconds) {
  // A motor brakes before its goal, so it lags behind a stream of them. This is how soon it makes that up.
  constexpr double catching_up = 0.1;
  constexpr double least_speed = 0.01;
  const double last_goal = now.motor ? now.motor->position.value_or(now.position) : now.position;
  return std::max(
      {std::abs(goal - last_goal) / seconds, std::abs(goal - now.position) / (seconds + catching_up), least_speed});
}

Result<> add_to(World& world, std::span<const double> state, const RobotBodyOptions& options, RobotBodies& added) {
  const RobotData& robot = added.robot.data();
  const Result<std::vector<FrameBody>> bodies = frame_bodies(robot, options.density);
  if (!bodies) return bodies.error();
  std::vector<FrameLanes> frames(robot.axes.size());
  place_frames(robot.axes, state.data(), frames.data());
  const Places places(robot);
  for (const std::uint32_t frame : places.frames) {
    const auto& [link, given, is_guessed] = (*bodies)[frame];
    BodyDef def = frame == 0 ? BodyDef{.shape = given.shape, .motion = BodyMotion::fixed} : given;
    def.pose = robot.pose * pose_of(frames[frame][0] * (link ? robot.link_data[*link].offset : Frame{}));
    def.friction = options.friction;
    def.layers = given.layers != 0 ? options.layers : 0;
    def.mask = given.layers != 0 ? options.mask : 0;
    const Result<BodyId> id = world.add(def);
    if (!id) return link ? within("link " + in_quotes(robot.links[*link].name), id.error()) : id.error();
    added.bodies.push_back(*id);
    if (link && is_guessed && frame != 0) added.guessed.push_back(robot.links[*link].name);
  }
  const auto body_of = [&](std::uint32_t frame) { return handle_of(places.frames, added.bodies, frame); };
  for (const std::uint32_t number : places.axes) {
    const JointAxis& axis = robot.axes[number];
    const Result<JointId> id = world.add_joint(
        {.type = axis.slides ? JointType::slider : JointType::hinge,
         .a = body_of(axis.parent),
         .b = body_of(number),
         .anchor = to_world(robot.pose, frames[number].column(3, 0)),
         .axis = rotate(robot.pose.rotation, frames[number].column(2, 0)),
         .position = axis.value(state.data()),
         .limits = limits_of(robot, axis),
         .motor = options.motors ? std::optional(motor_of(robot, places, number, state)) : std::nullopt});
    if (!id) return within("joint " + in_quotes(robot.variables[axis.variable].name), id.error());
    added.joints.push_back(*id);
  }
  for (const auto& [a, b] : ignored_frames(robot, frames)) {
    if (Result<> ignored = world.set_ignored(body_of(a), body_of(b)); !ignored) return ignored;
  }
  return couple_mimics(world, added, places);
}

/// The inverse of `roll_pitch_yaw`. The roll follows from the yaw, so the two agree even where the pitch is square.
Vec3 angles_of(const Mat3& m) {
  const double yaw = arc_tangent(m.x.y, m.x.x);
  const auto [sine, cosine] = sin_cos(yaw);
  return {arc_tangent(sine * m.z.x - cosine * m.z.y, cosine * m.y.y - sine * m.y.x),
          arc_tangent(-m.x.z, cosine * m.x.x + sine * m.x.y), yaw};
}

Result<> validate_handles(const RobotBodies& added, const Places& places, const World& world) {
  const bool are_there = added.bodies.size() >= places.frames.size() && added.joints.size() >= places.axes.size() &&
                         std::ranges::all_of(added.bodies, [&](BodyId id) { return world.contains(id); }) &&
                         std::ranges::all_of(added.joints, [&](JointId id) { return world.contains_joint(id); });
  return are_there ? Result<>() : Error{"a body or a joint of the robot is not in this world"};
}

}  // namespace
}  // namespace detail::robotics

Result<RobotBodies> RobotBodies::add(World& world, const Robot& robot, std::span<const double> state,
                                     const RobotBodyOptions& options) {
  for (const Result<>& checked :
       {validate_state(robot.data(), state), validate_ranges({{"density", options.density, Allowed::positive}})}) {
    if (!checked) return checked.error();
  }
  RobotBodies added{robot};
  const Result<> done = add_to(world, state, options, added);
  if (done) return added;
  for (const BodyId id : added.bodies) static_cast<void>(world.remove(id));
  return done.error();
}

Result<BodyId> RobotBodies::body(std::string_view link) const {
  const Result<std::size_t> index = robot.link_index(link);
  if (!index) return index.error();
  return handle_of(Places(robot.data()).frames, bodies, robot.data().link_data[*index].frame);
}

Result<JointId> RobotBodies::joint(std::string_view name) const {
  const Places places(robot.data());
  for (const std::uint32_t axis : places.axes) {
    const RobotJoint* given = places.joint_of_axis[axis];
    if (given != nullptr && given->name == name) return handle_of(places.axes, joints, axis);
  }
  return Error{"the robot has no revolute, continuous or prismatic joint " + in_quotes(name)};
}

Result<> RobotBodies::drive(World& world, std::span<const double> target, double seconds) const {
  const Places places(robot.data());
  for (const Result<>& checked :
       {validate_state(robot.data(), target, "the target"),
        validate_ranges({{"seconds", seconds, Allowed::not_negative}}), validate_handles(*this, places, world)}) {
    if (!checked) return checked;
  }
  for (std::size_t i = 0; i < places.axes.size(); ++i) {
    JointMotor motor = motor_of(robot.data(), places, places.axes[i], target);
    if (seconds > 0) {
      const double even = even_speed(*world.joint(joints[i]), motor.position.value_or(0), seconds);
      motor.speed = std::min(even, motor.speed > 0 ? motor.speed : tolerance::largest_length);
    }
    if (Result<> set = world.set_motor(joints[i], motor); !set) return set;
  }
  return {};
}

Result<std::vector<double>> RobotBodies::state(const World& world) const {
  const RobotData& data = robot.data();
  const Places places(data);
  if (const Result<> checked = validate_handles(*this, places, world); !checked) return checked.error();
  std::vector<double> values(data.variables.size());
  for (std::size_t i = 0; i < places.axes.size(); ++i) {
    const RobotJoint* given = places.joint_of_axis[places.axes[i]];
    if (given == nullptr || !given->mimic)
      values[data.axes[places.axes[i]].variable] = world.joint_reading(joints[i])->position;
  }
  const auto link_pose = [&](std::size_t link) {
    return *world.pose(handle_of(places.frames, bodies, data.link_data[link].frame)) *
           pose_in_body(data, static_cast<std::uint32_t>(link));
  };
  for (std::size_t i = 0; i < data.joint_axes.size(); ++i) {
    const JointAxes& axes = data.joint_axes[i];
    if (axes.count != floating_axes) continue;
    const Pose origin = i < data.def.joints.size() ? link_pose(*robot.link_index(data.def.joints[i].parent)) *
                                                         with_unit_rotation(data.def.joints[i].origin)
                                                   : data.pose;
    const Pose own = impinge::relative(origin, link_pose(axes.child));
    const Vec3 angles = angles_of(to_matrix(own.rotation));
    for (std::size_t k = 0; k < 3; ++k) {
      values[data.axes[axes.first].variable + k] = own.position[k];
      values[data.axes[axes.first].variable + 3 + k] = angles[k];
    }
  }
  return values;
}

Result<> RobotBodies::remove(World& world) const {
  if (Result<> checked = validate_handles(*this, Places(robot.data()), world); !checked) return checked;
  for (const BodyId id : bodies) {
    if (Result<> removed = world.remove(id); !removed) return removed;
  }
  return {};
}

}  // namespace impinge
