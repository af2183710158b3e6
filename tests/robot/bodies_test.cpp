#include <gtest/gtest.h>

#include "impinge/dynamics/step.h"
#include "impinge/robot/robot_bodies.h"
#include "robot/robots.h"

namespace impinge::testing {
namespace {

void run_steps(World& world, int count, const StepSettings& settings = {}) {
  for (int i = 0; i < count; ++i) ASSERT_TRUE(step(world, settings));
}

/// A ball of 2 kg, 1 m along x from a level axis. It is two links that a fixed joint holds together.
RobotDef swing() {
  RobotDef def{.links = {{"base"},
                         {"rod", {}, 1, {0.5, 0, 0}, Mat3{} * 0.01},
                         {"ball", {{Sphere{0.1}, {}}}, 1, {}, Mat3{} * 0.01}},
               .joints = {{"pivot", RobotJointType::revolute, "base", "rod", {}, {0, 1, 0}, -1, 1},
                          {"weld", RobotJointType::fixed, "rod", "ball", {{1, 0, 0}, {}}}}};
  return def;
}

TEST(RobotBodies, StandWhereTheLinksDoAndFollowTheirMotors) {
  Random random(8);
  for (int trial = 0; trial < 20; ++trial) {
    SCOPED_TRACE(trial);
    const Robot robot = some_robot(random);
    const std::vector<double> start =
        between(std::vector<double>(robot.variables().size()), some_state(random, robot), 0.5);
    World world;
    const Result<RobotBodies> added = RobotBodies::add(world, robot, start, {.mask = 0});
    ASSERT_TRUE(added) << added.error().message;
    const std::vector<double> read = *added->state(world);
    for (std::size_t i = 0; i < start.size(); ++i) EXPECT_NEAR(read[i], start[i], 1e-9);

    const std::vector<double> target = between(start, some_state(random, robot), 0.2);
    for (int i = 1; i <= 90; ++i) {
      ASSERT_TRUE(added->drive(world, between(start, target, std::min(i / 60.0, 1.0)), 1.0 / 60));
      run_steps(world, 1, {.gravity = {}});
    }
    const std::vector<double> reached = *added->state(world);
    const std::size_t unpowered = robot.def().base == RobotJointType::floating ? 6 : 0;
    for (std::size_t i = unpowered; i < target.size(); ++i) EXPECT_NEAR(reached[i], target[i], 2e-3) << i;
    const std::vector<Pose> poses = *robot.link_poses(reached);
    for (const RobotJoint& joint : robot.def().joints) {
      if (joint.type == RobotJointType::fixed) continue;
      EXPECT_LT(
          length(world.pose(*added->body(joint.child))->position - poses[*robot.link_index(joint.child)].position),
          2e-3);
    }
    ASSERT_TRUE(added->remove(world));
    EXPECT_EQ(world.counts().bodies + world.counts().joints, 0U);
    EXPECT_FALSE(added->state(world));
  }
}

TEST(RobotBodies, HaveTheLinksInertiasAndStopAtTheirLimits) {
  World world;
  const RobotBodies limp = *RobotBodies::add(world, *Robot::create(swing()), std::array{0.0}, {.motors = false});
  EXPECT_EQ(*limp.body("rod"), *limp.body("ball"));
  EXPECT_TRUE(limp.guessed.empty());
  const MassProperties mass = *world.mass_properties(*limp.body("ball"));
  EXPECT_NEAR(mass.centre.x * mass.mass, 1.5, 1e-12);
  EXPECT_NEAR(mass.inertia.y.y, 0.145, 1e-12);
  run_steps(world, 3);
  EXPECT_NEAR(world.joint_reading(*limp.joint("pivot"))->speed, 1.5 * 9.81 / 1.27 * 0.05, 2e-3);
  run_steps(world, 120);
  EXPECT_NEAR((*limp.state(world))[0], 1, 2e-3);
}

TEST(RobotBodies, MotorsKeepToTheirEffortAndVelocity) {
  const auto angle_after = [](double effort, int steps) {
    RobotDef def = swing();
    def.joints[0].effort = effort;
    def.joints[0].velocity = 0.5;
    World world;
    const RobotBodies arm = *RobotBodies::add(world, *Robot::create(def), std::array{0.0});
    EXPECT_TRUE(arm.drive(world, std::array{-5.0}, 0));
    run_steps(world, steps);
    return (*arm.state(world))[0];
  };
  EXPECT_NEAR(angle_after(100, 60), -0.5, 0.01);
  EXPECT_NEAR(angle_after(100, 180), -1, 1e-3);
  EXPECT_GT(angle_after(14, 30), 0.03);  // its weight takes 14.7 N m
}

TEST(RobotBodies, AMoveTakesTheTimeThatItIsGiven) {
  World world;
  const RobotBodies arm = *RobotBodies::add(world, *Robot::create(swing()), std::array{0.0});
  ASSERT_TRUE(arm.drive(world, std::array{-0.8}, 2));
  run_steps(world, 60);
  EXPECT_NEAR((*arm.state(world))[0], -0.4, 0.01);
  run_steps(world, 70);
  EXPECT_NEAR((*arm.state(world))[0], -0.8, 1e-3);
}

TEST(RobotBodies, AFingerThatMimicsAnotherMovesWithItWithoutAMotor) {
  using enum RobotJointType;
  RobotDef def{.links = {{"hand"}, {"left", {}, 1, {}, Mat3{} * 0.01}, {"right", {}, 1, {}, Mat3{} * 0.01}},
               .joints = {{"lead", prismatic, "hand", "left", {}, {0, 0, 1}},
                          {"follow", prismatic, "hand", "right", {{0.1, 0, 0}, {}}, {0, 0, -1}}}};
  def.joints[1].mimic = {"lead", 2, 0.1};
  World world;
  const RobotBodies hand = *RobotBodies::add(world, *Robot::create(def), std::array{0.0}, {.motors = false});
  run_steps(world, 30);
  // As on a lever, the finger that goes twice as far lifts the other, at a fifth of gravity.
  const double lead = (*hand.state(world))[0];
  EXPECT_NEAR(lead, 9.81 / 5 * 0.125, 0.005);
  EXPECT_NEAR(world.joint_reading(*hand.joint("follow"))->position, 2 * lead + 0.1, 1e-4);
}

TEST(RobotBodies, SayWhoseInertiaWasGuessed) {
  RobotDef def = swing();
  def.links[1].inertia = Mat3::diagonal({9, 0.1, 0.1});
  World world;
  EXPECT_EQ(RobotBodies::add(world, *Robot::create(def), std::array{0.0})->guessed, std::vector<std::string>{"rod"});
  EXPECT_FALSE(RobotBodies::add(world, *Robot::create(def), std::array{0.0}, {.friction = -1}));
  EXPECT_EQ(world.counts().bodies, 2U);
}

TEST(RobotBodies, CollideWithEachOtherWhereTheirLinksAreChecked) {
  const auto reach_when_pulled_in = [](const std::vector<LinkNames>& disabled) {
    RobotDef def = pointer(Sphere{0.1});
    def.links[0].shapes = {{Box{{0.2, 0.2, 0.2}}, {}}};
    def.joints[1].effort = 50;
    def.joints[1].velocity = 1;
    def.disabled_pairs = disabled;
    World world;
    const RobotBodies arm = *RobotBodies::add(world, *Robot::create(def), std::array{0.0, 0.0});
    EXPECT_TRUE(arm.drive(world, std::array{0.0, -0.9}, 0));
    run_steps(world, 120);
    return (*arm.state(world))[1];
  };
  EXPECT_NEAR(reach_when_pulled_in({}), -0.7, 3e-3);
  EXPECT_NEAR(reach_when_pulled_in({{"tip", "base"}}), -0.9, 1e-3);
}

}  // namespace
}  // namespace impinge::testing
