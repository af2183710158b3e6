#include <gtest/gtest.h>

#include "impinge/query/ray.h"
#include "impinge/world/world.h"
#include "robot/robots.h"
#include "support/executors.h"

namespace impinge::testing {
namespace {

TEST(RobotStates, VerdictsAndDistancesAgreeWithEveryPairMeasured) {
  Random random(2);
  std::array<int, 2> seen{};
  for (int trial = 0; trial < 24; ++trial) {
    const RobotChecker checker = *RobotChecker::create(some_robot(random), some_obstacles(random, trial % 3 ? 5 : 30));
    for (int i = 0; i < 6; ++i) {
      SCOPED_TRACE(100 * trial + i);
      const std::vector<double> state = some_state(random, checker.robot());
      bool is_of_cloud = false;
      const double expected = brute_distance(checker, state, is_of_cloud);
      const StateDistance found = *checker.distance(state);
      ++seen[expected > 0 ? 1 : 0];
      if (is_of_cloud) {
        ASSERT_TRUE(found.distance < 0 && found.distance >= expected - 1e-5) << found.distance << " " << expected;
      } else {
        ASSERT_NEAR(found.distance, expected, expected > 0 ? 1e-9 : 1e-5);
      }
      EXPECT_TRUE(found.lower <= found.distance && found.distance <= found.upper);
      EXPECT_LT(length(found.point_b - found.point_a - found.normal * found.distance), 1e-9);
      EXPECT_EQ(checker.check_state(state)->free, expected > 0);
      if (expected < 1e-5) continue;
      EXPECT_TRUE(checker.check_state(state, expected - 1e-7)->free);
      EXPECT_EQ(*checker.check_state(state, expected + 1e-7), (StateCheck{false, found.pair}));
      EXPECT_EQ(checker.distance(state, expected - 1e-7)->distance, Aabb::unbounded);
      EXPECT_NEAR(checker.distance(state, expected + 1e-7)->distance, expected, 1e-9);
    }
  }
  EXPECT_GT(std::min(seen[0], seen[1]), 30);
}

/// Returns false if the distance has a kink so near that differences cannot judge the gradient.
bool expect_gradient(const RobotChecker& checker, const std::vector<double>& state) {
  constexpr double h = 1e-5;
  const StateDistance found = *checker.distance(state);
  for (std::size_t j = 0; j < state.size(); ++j) {
    std::vector<double> moved = state;
    moved[j] += h;
    const double ahead = (checker.distance(moved)->distance - found.distance) / h;
    moved[j] -= 2 * h;
    const double behind = (found.distance - checker.distance(moved)->distance) / h;
    if (std::abs(ahead - behind) > 2e-3) return false;
    EXPECT_NEAR(found.gradient[j], (ahead + behind) / 2, 2e-3) << "variable " << j << " at " << found.distance;
  }
  return true;
}

TEST(RobotStates, GradientsAgreeWithFiniteDifferences) {
  Random random(3);
  std::array<int, 2> judged{};
  for (int trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    const RobotChecker checker = *RobotChecker::create(some_robot(random), some_obstacles(random, 5));
    const std::vector<double> state = some_state(random, checker.robot());
    if (expect_gradient(checker, state)) ++judged[checker.check_state(state)->free ? 1 : 0];
  }
  EXPECT_GT(std::min(judged[0], judged[1]), 30);
  EXPECT_GT(judged[0] + judged[1], 110);
}

TEST(RobotStates, SoDoThoseOfMeshesThatAreCaughtInEachOther) {
  Random random(4);
  const Robot fork = *Robot::create({.links = {{"fork", {{fork_mesh(0.5), {}}}}}, .base = RobotJointType::floating});
  const RobotChecker checker = *RobotChecker::create(fork, {{"ring", *Mesh::create(torus_triangles(0.5, 0.1, 6, 3))}});
  int judged = 0;
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    const std::vector<double> state = some_state(random, fork);
    judged += !checker.check_state(state)->free && expect_gradient(checker, state) ? 1 : 0;
  }
  EXPECT_GT(judged, 18);
}

TEST(RobotStates, ACloudIsAsNearAsItsNearestOrDeepestPoint) {
  Random random(9);
  std::vector<Vec3> points(1500);
  for (Vec3& point : points) point = multiply(random.point(0.6), {1, 1, 0.01});
  const Pose place = random.pose(0.1);
  for (const Shape& shape : {Shape(*Mesh::create(torus_triangles(0.2, 0.08, 9, 5))), Shape(Cylinder{0.1, 0.2})}) {
    const Pose in_link = random.pose(0.1);
    const Robot robot = *Robot::create({.links = {{"link", {{shape, in_link}}}}, .base = RobotJointType::floating});
    const RobotChecker checker = *RobotChecker::create(robot, {{"cloud", *PointCloud::create(points, 0.01), place}});
    for (int trial = 0; trial < 30; ++trial) {
      const std::vector<double> state = some_state(random, robot);
      const Pose pose = (*robot.link_poses(state))[0] * in_link;
      double least = Aabb::unbounded;
      for (const Vec3& point : points)
        least = std::min(least, closest_point(to_world(place, point), shape, pose)->distance - 0.01);
      EXPECT_NEAR(checker.distance(state)->distance, least, 1e-9);
      EXPECT_EQ(checker.check_state(state, 0.02)->free, least > 0.02);
      expect_gradient(checker, state);
    }
  }
}

TEST(RobotStates, BatchesGiveTheSameBitsOnAnyThreads) {
  Random random(5);
  const RobotChecker checker = *RobotChecker::create(some_robot(random), some_obstacles(random, 4));
  const std::size_t width = checker.robot().variables().size();
  std::vector<double> states;
  for (int i = 0; i < 301; ++i) std::ranges::copy(some_state(random, checker.robot()), std::back_inserter(states));
  const auto state = [&](std::size_t i) { return std::span(states).subspan(i * width, width); };
  const std::span<const double> some = std::span(states).first(39 * width);
  const std::vector<StateCheck> checks = *checker.check_states(states, 0.01, OtherThreads(2));
  const std::vector<StateDistance> distances = *checker.distances(some, 1, OtherThreads(2));
  const std::vector<MotionCheck> motions = *checker.check_path(some, {}, OtherThreads(2));
  ASSERT_EQ(checks.size() + distances.size() + motions.size(), 301U + 39 + 38);
  for (std::size_t i = 0; i < checks.size(); ++i) EXPECT_EQ(checks[i], *checker.check_state(state(i), 0.01));
  for (std::size_t i = 0; i < distances.size(); ++i) EXPECT_EQ(distances[i], *checker.distance(state(i), 1));
  for (std::size_t i = 0; i < motions.size(); ++i) EXPECT_EQ(motions[i], *checker.check_motion(state(i), state(i + 1)));

  struct Stopped : Executor {
    bool stop_requested() const override { return true; }
  };
  EXPECT_EQ(checker.check_states(states, 0, Stopped()).error().code, ErrorCode::stopped);
  EXPECT_FALSE(checker.check_states(std::span(states).first(width + 1)));
  EXPECT_FALSE(checker.check_states(states, -1));
}

TEST(RobotStates, ARoomIsEmptyAndASolidIsNot) {
  const Robot robot = *Robot::create(pointer(*Mesh::create(box_triangles({-0.1, -0.1, -0.1}, {0.1, 0.1, 0.1}))));
  TriangleMesh walls = box_triangles({-2, -2, -2}, {2, 2, 2});
  const std::array state{0.0, 0.5};
  const RobotChecker buried = *RobotChecker::create(robot, {{"block", *Mesh::create(walls)}});
  EXPECT_FALSE(buried.check_state(state)->free);
  EXPECT_NEAR(buried.distance(state)->distance, -0.6, 1e-9);

  for (TriangleIndices& triangle : walls.triangles) std::swap(triangle[0], triangle[1]);
  World world;
  ASSERT_TRUE(world.add({.shape = *Mesh::create(walls), .motion = BodyMotion::fixed}));
  ASSERT_TRUE(world.add({.shape = Sphere{9}, .motion = BodyMotion::fixed, .sensor = true}));
  const RobotChecker housed = *RobotChecker::create(robot, obstacles_of(world));
  EXPECT_NEAR(housed.distance(state)->distance, 0.4, 1e-9);
  EXPECT_EQ(housed.name(housed.distance(state)->pair.b), "body 0");

  const RobotChecker swallowed = *RobotChecker::create(robot, {{"speck", Sphere{0.01}, {{1.5, 0, 0}, {}}}});
  EXPECT_FALSE(swallowed.check_state(state)->free);
  EXPECT_TRUE(RobotChecker::create(robot, {{"floor", HalfSpace{}, {}, {"tip"}}})->check_state(state)->free);
}

TEST(RobotStates, AreAsGoodFarFromTheOrigin) {
  RobotDef def = pointer(Sphere{0.125});
  def.pose.position = {5e6, 5e6, 0};
  const RobotChecker checker =
      *RobotChecker::create(*Robot::create(def), {{"post", Sphere{0.125}, {{5e6 + 2, 5e6, 0}, {}}}});
  EXPECT_NEAR(checker.distance(std::array{0.0, 0.1})->distance, 0.65, 1e-14);
}

}  // namespace
}  // namespace impinge::testing
