#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/robot/robot.h"
#include "impinge/world/world.h"

namespace impinge {

/// What a robot's bodies get that its links do not say.
struct RobotBodyOptions {
  double friction = 0.5;            ///< of every link
  double density = 1000;            ///< in kg/m³, for attached objects, and for a body whose links have no mass
  std::uint32_t layers = 1;         ///< see `BodyDef`
  std::uint32_t mask = 0xffffffff;  ///< likewise
  bool motors = true;               ///< whether motors hold the first state. Without them it hangs limp until `drive`
};

/// A robot in a `World`, as bodies and joints. It holds only handles, which are as good in a copy of that world.
///
/// Links that fixed joints hold together are one body, in the frame of the one nearest the root. Two bodies collide
/// where the robot checks their links against each other.
struct RobotBodies {
  Robot robot;                  ///< what it was made from
  std::vector<BodyId> bodies;   ///< all of them, with the light ones inside planar joints and parallel grippers
  std::vector<JointId> joints;  ///< all of them. A fixed or floating joint has none, and a planar one three

  /// The links whose bodies had no mass or an impossible inertia, and so took them from their shapes or neighbours.
  std::vector<std::string> guessed;

  /// Adds the robot at rest in `state`, with its inertias and limits. A fixed base is a static body.
  static Result<RobotBodies> add(World& world, const Robot& robot, std::span<const double> state,
                                 const RobotBodyOptions& options = {});

  /// The body that holds the link or attached object of this name.
  Result<BodyId> body(std::string_view link) const;

  /// The hinge or slider of the revolute, continuous or prismatic joint of this name.
  Result<JointId> joint(std::string_view name) const;

  /// Sends each motor evenly to its value in `target`, within its joint's limits, effort and velocity, to arrive in
  /// about `seconds` and stay. Give the step's `dt` with a new target for each step, or 0 for full speed. A mimic joint
  /// goes where the leader's target puts it. A floating joint has no motor, so its values are not used.
  Result<> drive(World& world, std::span<const double> target, double seconds) const;

  /// The state that the bodies are in now.
  Result<std::vector<double>> state(const World& world) const;

  /// Takes its bodies and joints out of the world.
  Result<> remove(World& world) const;
};

}  // namespace impinge
