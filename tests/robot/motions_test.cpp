#include <gtest/gtest.h>

#include "robot/robots.h"

namespace impinge::testing {
namespace {

TEST(RobotMotions, NoSampleTouchesBeforeTheTimeThatIsProven) {
  constexpr int samples = 1000;
  Random random(6);
  std::array<int, 3> verdicts{};
  for (int trial = 0; trial < 60; ++trial) {
    const RobotChecker checker = *RobotChecker::create(some_robot(random), some_obstacles(random, trial % 3 ? 6 : 30));
    const double clearance = trial % 2 * 0.01;
    for (int i = 0; i < 12; ++i) {
      SCOPED_TRACE(100 * trial + i);
      const std::vector<double> start = some_state(random, checker.robot());
      if (!checker.check_state(start, clearance)->free) continue;
      const std::vector<double> end = between(start, some_state(random, checker.robot()), random.uniform(0.05, 1));
      const MotionCheck found = *checker.check_motion(start, end, {clearance});
      ++verdicts[static_cast<std::size_t>(found.verdict)];
      std::vector<double> states;
      for (int k = 0; k <= samples; ++k) {
        std::ranges::copy(between(start, end, found.time * k / samples), std::back_inserter(states));
      }
      ASSERT_TRUE(std::ranges::all_of(*checker.check_states(states, clearance), &StateCheck::free));
      if (found.verdict == MotionVerdict::free) {
        EXPECT_EQ(found.time, 1);
      } else {
        EXPECT_NEAR(checker.distance(between(start, end, found.time))->distance, clearance + 5e-5, 5e-5);
      }
    }
  }
  EXPECT_GT(std::min(verdicts[0], verdicts[1]), 80);
  EXPECT_EQ(verdicts[2], 0);
}

/// Samples would miss these: a speck is put just inside the path of some point of a link.
TEST(RobotMotions, ASpeckThatIsOnlyGrazedIsFound) {
  Random random(7);
  for (int trial = 0; trial < 300; ++trial) {
    RobotDef def = some_robot(random).def();
    for (RobotLink& link : def.links) link.shapes.clear();
    const Vec3 point = random.point(0.3);
    def.links.back().shapes = {{Sphere{1e-4}, {point, {}}}};
    def.links[1].shapes = {{Sphere{1e-4}, {}}};
    const Robot bare = *Robot::create(def);
    const std::vector<double> start = some_state(random, bare);
    const std::vector<double> end = some_state(random, bare);
    const double time = random.uniform(0, 1);
    const std::vector<Pose> poses = *bare.link_poses(between(start, end, time));
    const Vec3 place = to_world(poses.back(), point) + random.direction() * 1.99e-4;

    // The speck stands in the world, or rides on another branch of the robot.
    const std::size_t carrier = random.bits() % 6;
    const Robot laden =
        *bare.attach({"speck", def.links[carrier].name, Sphere{1e-4}, {to_local(poses[carrier], place), {}}});
    const bool is_carried = std::ranges::any_of(laden.checked_pairs(), [](const LinkNames& pair) {
      return pair == LinkNames{"speck", "link6"} || pair == LinkNames{"link6", "speck"};
    });
    const RobotChecker checker =
        is_carried ? *RobotChecker::create(laden) : *RobotChecker::create(bare, {{"speck", Sphere{1e-4}, {place, {}}}});
    if (checker.check_state(between(start, end, time))->free) continue;  // no joint moves the link
    const MotionCheck found = *checker.check_motion(start, end);
    ASSERT_EQ(found.verdict, MotionVerdict::hit) << trial;
    ASSERT_LE(found.time, time) << trial;
  }
}

TEST(RobotMotions, SlidingJustAboveATableTakesFewSteps) {
  const Robot robot = *Robot::create(pointer(fork_mesh(0.1)));
  for (const Shape& table : {Shape(Box{{3, 3, 1}}), Shape(*Mesh::create(box_triangles({-3, -3, -1}, {3, 3, 1})))}) {
    const RobotChecker checker = *RobotChecker::create(robot, {{"table", table, {{0, 0, -1.02 - 2e-4}, {}}}});
    EXPECT_EQ(checker.check_motion(std::array{-1.0, 0.0}, std::array{1.0, 0.3}, {.budget = 300})->verdict,
              MotionVerdict::free);
  }
}

TEST(RobotMotions, AContinuousJointGoesTheLongWayAndABudgetSaysHowFarItGot) {
  const RobotChecker checker =
      *RobotChecker::create(*Robot::create(pointer(Sphere{0.1})), {{"post", Sphere{0.1}, {{1, 0, 0}, {}}}});
  const std::array start{-3.0, 0.0};
  const std::array end{3.0, 0.0};
  const MotionCheck hit = *checker.check_motion(start, end);
  EXPECT_EQ(hit.verdict, MotionVerdict::hit);
  EXPECT_NEAR(hit.time, (3 - 2 * std::asin(0.1)) / 6, 1e-5);
  EXPECT_EQ(checker.name(hit.pair.a) + checker.name(hit.pair.b), "tippost");
  EXPECT_EQ(checker.check_motion(std::array{3.0, 0.0}, std::array{3.3, 0.0})->verdict, MotionVerdict::free);
  EXPECT_EQ(*checker.check_motion(std::array{0.0, 0.0}, end), (MotionCheck{MotionVerdict::hit, 0, hit.pair}));

  for (std::uint64_t budget = 0; budget < 40; ++budget) {
    const MotionCheck cut = *checker.check_motion(start, end, {.budget = budget});
    EXPECT_TRUE(cut == hit || (cut.verdict == MotionVerdict::unknown && cut.time <= hit.time)) << budget;
  }
  EXPECT_EQ(checker.check_motion(start, end, {.budget = 2})->verdict, MotionVerdict::unknown);
  EXPECT_FALSE(checker.check_path(start));
}

}  // namespace
}  // namespace impinge::testing
