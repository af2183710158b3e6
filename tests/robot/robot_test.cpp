#include <gtest/gtest.h>

#include <functional>
#include <numbers>

#include "robot/robots.h"

namespace impinge::testing {
namespace {

/// One joint after another, by quaternions.
Pose chained_pose(const Robot& robot, const std::vector<double>& state, const std::string& link) {
  const auto value = [&](const std::string& name) {
    const Result<std::size_t> index = robot.variable_index(name);
    return index ? state[*index] : 0.0;
  };
  const auto joint = std::ranges::find(robot.def().joints, link, &RobotJoint::child);
  if (joint == robot.def().joints.end()) {
    return robot.def().pose * Pose{{value("base/x"), value("base/y"), value("base/z")},
                                   roll_pitch_yaw({value("base/roll"), value("base/pitch"), value("base/yaw")})};
  }
  const Mimic lead = joint->mimic.value_or(Mimic{joint->name});
  const double q = joint->type == RobotJointType::fixed ? 0 : value(lead.joint) * lead.multiplier + lead.offset;
  const bool slides = joint->type == RobotJointType::prismatic;
  return chained_pose(robot, state, joint->parent) * joint->origin *
         (slides ? Pose{joint->axis * q, {}} : Pose{{}, Quat::from_axis_angle(joint->axis, q)});
}

TEST(Robot, PosesFollowTheJointsAndJacobiansThePoses) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const Robot robot = some_robot(random);
    const std::vector<double> state = some_state(random, robot);
    const std::vector<Pose> poses = *robot.link_poses(state);
    const Vec3 point = random.point(1);
    for (std::size_t link = 0; link < poses.size(); ++link) {
      const Pose expected = chained_pose(robot, state, robot.links()[link].name);
      ASSERT_LT(length(to_world(poses[link], point) - to_world(expected, point)), 1e-13);
      const std::vector<double> rows = *robot.jacobian(state, link, point);
      for (std::size_t j = 0, n = state.size(); j < n; ++j) {
        std::vector<double> moved = state;
        moved[j] += 1e-7;
        const Pose ahead = (*robot.link_poses(moved))[link];
        const Quat turn = ahead.rotation * inverse(poses[link].rotation);
        const Vec3 linear = (to_world(ahead, point) - to_world(poses[link], point)) / 1e-7;
        const Vec3 angular = Vec3{turn.x, turn.y, turn.z} * (2e7 * turn.w);
        ASSERT_LT(length(linear - Vec3{rows[j], rows[n + j], rows[2 * n + j]}), 1e-5);
        ASSERT_LT(length(angular - Vec3{rows[3 * n + j], rows[4 * n + j], rows[5 * n + j]}), 1e-5);
      }
    }
  }
}

TEST(Robot, AnglesOfManyTurnsKeepTheirSines) {
  const Robot robot = *Robot::create(pointer(Sphere{0.1}));
  for (const double angle : {0.0, std::numbers::pi, -std::numbers::pi / 2, 3.2, 1000.1, -999999.5}) {
    const Vec3 tip = (*robot.link_poses(std::array{angle, 0.0}))[2].position;
    EXPECT_LT(length(tip - Vec3{std::cos(angle), std::sin(angle), 0}), 2e-15) << angle;
  }
}

TEST(Robot, RefusesWhatIsNoRobotAndNamesTheCause) {
  const auto refusal = [](const std::function<void(RobotDef&)>& change) {
    RobotDef def = pointer(Sphere{0.1});
    change(def);
    const Result<Robot> robot = Robot::create(def);
    return robot ? "" : robot.error().message;
  };
  EXPECT_EQ(refusal([](RobotDef& d) { d.joints[1].parent = "baar"; }), R"(joint "reach": there is no link "baar")");
  EXPECT_EQ(refusal([](RobotDef& d) { d.links[0].name = "bar"; }), R"(two links are named "bar")");
  EXPECT_EQ(refusal([](RobotDef& d) { d.joints.pop_back(); }), R"(no joints join the links "base" and "tip")");
  EXPECT_EQ(refusal([](RobotDef& d) { d.joints[0].parent = "tip"; }), R"(the joints above link "bar" form a loop)");
  EXPECT_EQ(refusal([](RobotDef& d) { d.joints[0].axis = {}; }), R"(joint "turn": its axis has no direction)");
  EXPECT_EQ(refusal([](RobotDef& d) { d.joints[0].mimic = {"turn"}; }),
            R"(joint "turn": the joints that it mimics form a loop)");
  EXPECT_EQ(refusal([](RobotDef& d) {
              d.disabled_pairs = {{"tip", "top"}};
            }),
            R"(there is no link "top" to leave unchecked)");
  EXPECT_NE(refusal([](RobotDef& d) { d.links[2].shapes[0].shape = HalfSpace{}; }), "");
  EXPECT_NE(refusal([](RobotDef& d) { d.links.resize(Robot::max_links + 1); }), "");

  const Robot robot = *Robot::create(pointer(Sphere{0.1}));
  EXPECT_EQ(robot.link_poses(std::array{0.0}).error().message,
            "the state has 1 numbers, and the robot has 2 variables");
  EXPECT_EQ(robot.link_poses(std::array{0.0, std::nan("")}).error().message,
            R"(the state: "reach" must be finite and within 1e6)");
  EXPECT_EQ(robot.shapeless_links(), (std::vector<std::string>{"base", "bar"}));
}

TEST(Robot, NeighboursAreNotCheckedButWhatTheyCarryIs) {
  RobotDef def = pointer(Sphere{0.1});
  def.links.push_back({"lamp"});
  def.joints.push_back({"mount", RobotJointType::fixed, "bar", "lamp"});
  for (RobotLink& link : def.links) link.shapes = {{Sphere{0.1}, {}}};
  const Robot robot = *Robot::create(def);
  EXPECT_EQ(robot.checked_pairs(), (std::vector<LinkNames>{{"base", "tip"}}));

  const Robot laden = *robot.attach({"rod", "tip", Box{{1, 0.01, 0.01}}, {}, {"lamp"}});
  EXPECT_EQ(laden.checked_pairs(), (std::vector<LinkNames>{{"base", "rod"}, {"bar", "rod"}, {"base", "tip"}}));
  EXPECT_FALSE(RobotChecker::create(laden)->check_state(std::array{0.0, 0.0})->free);
  EXPECT_TRUE(RobotChecker::create(*laden.detach("rod"))->check_state(std::array{0.0, 0.0})->free);
  EXPECT_FALSE(robot.detach("rod"));

  def.disabled_pairs = {{"tip", "base"}};
  EXPECT_TRUE(Robot::create(def)->checked_pairs().empty());
}

}  // namespace
}  // namespace impinge::testing
