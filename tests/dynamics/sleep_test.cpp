#include "dynamics/worlds.h"

namespace impinge::testing {
namespace {

/// Two stacks of three cubes, asleep.
class Sleep : public ::testing::Test {
 protected:
  void SetUp() override {
    for (int i = 0; i < 6; ++i)
      boxes.push_back(*world.add({.pose = {{i < 3 ? 0.0 : 5.0, 0, i % 3 + 0.5}}, .shape = cube}));
    run(world, 60);
    ASSERT_EQ(world.counts().awake, 0U);
  }

  World world;
  BodyId ground = add_fixed(world);
  std::vector<BodyId> boxes;
};

TEST_F(Sleep, AWorldAtRestDoesNoWork) {
  const auto before = motion_bits(world);
  run(world, 5);
  EXPECT_EQ(motion_bits(world), before);
  EXPECT_TRUE(world.pairs().empty());
  EXPECT_EQ(world.contacts().size(), 6U);
}

TEST_F(Sleep, ATouchWakesTheWholeIslandAndNoOther) {
  const Vec3 before = position_of(world, boxes[0]);
  ASSERT_TRUE(world.add_impulse(boxes[2], {1, 0, 0}));
  run(world, 1);
  EXPECT_EQ(world.counts().awake, 3U);
  EXPECT_TRUE(world.body(boxes[0])->awake);
  EXPECT_LT(length(position_of(world, boxes[0]) - before), 1e-4);
  run(world, 60);
  EXPECT_EQ(world.counts().awake, 0U);
}

TEST_F(Sleep, AStackFallsWhenItsFootIsRemoved) {
  ASSERT_TRUE(world.remove(boxes[0]));
  run(world, 120);
  EXPECT_NEAR(position_of(world, boxes[2]).z, 1.5, 0.01);
}

TEST_F(Sleep, ABodyThatCannotSleepKeepsItsIslandAwake) {
  ASSERT_TRUE(world.add({.pose = {{5, 0, 3.5}}, .shape = cube, .can_sleep = false}));
  run(world, 90);
  EXPECT_EQ(world.counts().awake, 4U);
}

TEST_F(Sleep, ASlowKinematicBodyPushesSleepers) {
  const BodyId ram = *world.add(
      {.pose = {{-1.005, 0, 0.6}}, .shape = cube, .motion = BodyMotion::kinematic, .velocity = {0.01, 0, 0}});
  run(world, 180);
  EXPECT_NEAR(position_of(world, boxes[0]).x, 0.025, 0.002);
  ASSERT_TRUE(world.set_velocity(ram, {}));
  run(world, 90);
  EXPECT_EQ(world.counts().awake, 0U);
}

TEST_F(Sleep, AStaticBodyPutIntoASleeperWakesIt) {
  add_fixed(world, cube, {{-0.8, 0, 2.6}});
  run(world, 60);
  EXPECT_GT(position_of(world, boxes[2]).x, 0.19);
}

TEST_F(Sleep, ABodyThatIsPressedInStaysAsleep) {
  const BodyId light = *world.add({.pose = {{-5, 0, 0.5}}, .shape = cube, .mass = 1});
  // Only an absurd weight presses so deep.
  ASSERT_TRUE(world.add({.pose = {{-5, 0, 1.5}}, .shape = cube, .mass = 1, .gravity_scale = 2e5}));
  run(world, 300);
  ASSERT_GT(world.contacts(ground, light)->contacts.deepest()->depth, 0.005);
  run(world, 2);
  EXPECT_TRUE(world.pairs().empty());
}

TEST_F(Sleep, ASleeperAddedInsideAnotherIsPushedOut) {
  const BodyId id = *world.add({.pose = {{0, 0, 3.3}}, .shape = cube, .awake = false});
  run(world, 60);
  EXPECT_NEAR(position_of(world, id).z, 3.5, 0.005);
}

TEST(SmallBodies, ComeToRestOnAFace) {
  Random random(1);
  for (const double size : {0.002, 0.005, 0.012}) {
    for (int i = 0; i < 60; ++i) {
      World world;
      add_fixed(world);
      const Shape shape = assorted_shapes(size)[i % 2 == 0 ? 1 : 3];
      const BodyId die = *world.add({.pose = {{0, 0, size * random.uniform(1, 10)}, random.rotation()},
                                     .shape = shape,
                                     .angular_velocity = random.point(20)});
      run(world, 200);
      ASSERT_FALSE(world.body(die)->awake) << size << ' ' << i;
      EXPECT_GE(world.contacts().at(0).contacts.size(), 3U) << size << ' ' << i;
    }
  }
}

TEST(SmallBodies, DoNotHangOnTheEdgeThatTheyLandOn) {
  Random random(9);
  for (int i = 0; i < 300; ++i) {
    World world;
    add_fixed(world);
    const double size = random.uniform(0.004, 0.012);
    const BodyId plate = *world.add({.pose = {{0, 0, size * random.uniform(1.05, 3)}, random.rotation()},
                                     .shape = Box{Vec3{0.7, 0.7, 0.033} * size}});
    run(world, 120);
    ASSERT_FALSE(world.body(plate)->awake) << i;
  }
}

TEST_F(Sleep, ASlowDriftInEmptySpaceGoesOn) {
  const BodyId id = *world.add({.pose = {{0, 0, 20}}, .shape = cube, .velocity = {0.001, 0, 0}, .gravity_scale = 0});
  run(world, 120);
  EXPECT_NEAR(position_of(world, id).x, 0.002, 1e-12);
}

TEST(SmallBodies, HardlyOverlapInAHeapOfHundreds) {
  constexpr int side = 7;
  constexpr double pitch = 0.04;
  World world;
  add_fixed(world);
  for (const Vec3& inward : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}})
    add_fixed(world, HalfSpace{inward, -side * pitch / 2});
  Random random(3);
  for (int i = 0; i < side * side * side; ++i) {
    const Vec3 cell{i % side - 3.0, std::floor(i % 49 / 7.0) - 3, std::floor(i / 49.0) + 0.6};
    ASSERT_TRUE(world.add({.pose = {cell * pitch, random.rotation()}, .shape = Box{{0.009, 0.011, 0.013}}}));
  }
  const auto deeper_than = [&](double depth) {
    int count = 0;
    world.for_each_contact([&](const TouchingPoint& point) { count += point.contact.depth > depth ? 1 : 0; });
    return count;
  };
  for (int i = 0; i < 80; ++i) {
    run(world, 1);
    ASSERT_LT(deeper_than(0.006), 30) << i;
  }
  EXPECT_EQ(deeper_than(0.001), 0);
}

TEST(SmallBodies, ThatAreWedgedInABinFallAsleep) {
  constexpr double half = 0.02;
  const std::vector<Shape> shapes = assorted_shapes(1.1 * half);
  for (const std::uint64_t seed : {1U, 9U, 12U}) {
    World world;
    add_fixed(world);
    for (const Vec3& inward : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}})
      add_fixed(world, HalfSpace{inward, -2 * half});
    Random random(seed);
    BodyId last;
    for (int i = 0; i < 32; ++i) {
      const Vec3 cell{i % 2 - 0.5, i / 2 % 2 - 0.5, std::floor(i / 4.0) + 0.6};
      last = *world.add({.pose = {cell * (2 * half), random.rotation()},
                         .shape = shapes[random.bits() % shapes.size()],
                         .rolling_resistance = 0.02 * half});
    }
    run(world, 400);
    EXPECT_FALSE(world.body(last)->awake) << seed;
  }
}

}  // namespace
}  // namespace impinge::testing
