#include <limits>

#include "world_support.h"

namespace impinge::testing {
namespace {

TEST(Bodies, AStaleHandleNeverNamesAnotherBody) {
  World world;
  const BodyId old = *world.add(ball_at({}));
  ASSERT_TRUE(succeeds(world.remove(old)));
  const BodyId fresh = *world.add(ball_at({}));
  EXPECT_EQ(fresh.index, old.index);
  EXPECT_EQ(world.body_at(old.index), fresh);
  for (const BodyId id : {old, BodyId{}, BodyId{7, 0}}) {
    EXPECT_FALSE(world.contains(id) || world.body(id) || world.pose(id) || world.bounds(id) || world.remove(id));
    EXPECT_FALSE(world.set_pose(id, {}) || world.set_shape(id, Sphere{1}) || world.set_layers(id, 1, 1));
    EXPECT_FALSE(world.set_ignored(fresh, id) || world.refilter(id) || world.set_awake(id, true) ||
                 world.add_force(id, {}));
    EXPECT_FALSE(world.contacts(id) || world.contacts(fresh, id) || world.set_velocity(id, {}) ||
                 world.set_body(id, {}));
  }
  EXPECT_TRUE(fails_with(world.remove(old), "was removed"));
}

TEST(Bodies, ASlotRetiresWhenItsGenerationsRunOut) {
  World world = *World::restore({.free_bodies = {{0, 0xfffffffe}}});
  ASSERT_TRUE(succeeds(world.remove(*world.add(ball_at({})))));
  EXPECT_EQ(world.add(ball_at({}))->index, 1U);
  EXPECT_TRUE(succeeds(World::restore(world.state())));
}

TEST(Bodies, BadInputIsRefusedWithItsCauseAndChangesNothing) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  World world;
  const BodyId id = *world.add(ball_at({}));
  const World before = world;
  const std::vector<std::pair<BodyDef, std::string>> cases{
      {{.shape = Sphere{-1}}, "radius"},
      {{.pose = {{nan, 0, 0}}, .shape = Sphere{1}}, "position"},
      {{.shape = HalfSpace{}}, "cannot be dynamic"},
      {{.shape = Ray{}, .motion = BodyMotion::kinematic}, "length is not finite"},
      {{.shape = Sphere{0}}, "no volume"},
      {{.shape = Sphere{1}, .motion = BodyMotion::fixed, .velocity = {1, 0, 0}}, "static body"},
      {{.shape = Sphere{1}, .angular_velocity = {0, nan, 0}}, "angular_velocity"},
      {{.shape = Sphere{1}, .mass = 0}, "mass"},
      {{.shape = Sphere{1}, .friction = nan}, "friction"},
      {{.shape = Sphere{1}, .restitution = 2}, "restitution"}};
  for (const auto& [def, cause] : cases) {
    EXPECT_TRUE(fails_with(world.add(def), cause));
    EXPECT_TRUE(fails_with(world.set_body(id, def), cause));
  }
  EXPECT_FALSE(world.set_pose(id, {{}, {0, 0, 0, 0}}));
  EXPECT_TRUE(fails_with(world.add_impulse(id, {nan, 0, 0}), "impulse"));
  EXPECT_TRUE(fails_with(world.set_ignored(id, id), "itself"));
  EXPECT_TRUE(fails_with(World::create({.box_margin = -1}), "box_margin"));
  EXPECT_TRUE(have_same_state(world, before));
}

TEST(Bodies, MassFollowsTheShapeUnlessGiven) {
  World world;
  const BodyId cube = *world.add(cube_at({}));
  EXPECT_DOUBLE_EQ(world.mass_properties(cube)->mass, 1000);
  ASSERT_TRUE(succeeds(world.add_impulse(cube, {0, 1000, 0}, Vec3{0.5, 0, 0})));
  EXPECT_DOUBLE_EQ(world.body(cube)->velocity.y, 1);
  EXPECT_DOUBLE_EQ(world.body(cube)->angular_velocity.z, 3);

  ASSERT_TRUE(succeeds(world.set_shape(cube, Cone{0.3, 0.7})));
  const MassProperties derived = *world.mass_properties(cube);
  EXPECT_NEAR(derived.mass, 1000 * std::numbers::pi * 0.09 * 1.4 / 3, 1e-9);
  EXPECT_EQ(world.mass_properties(*world.add({.shape = Cone{0.3, 0.7}, .mass = derived.mass}))->inertia,
            derived.inertia);
  EXPECT_GT(world.mass_properties(*world.add({.shape = Box{{1, 1, 0}}, .mass = 2}))->inertia.x.x, 0);
  EXPECT_TRUE(fails_with(world.mass_properties(*world.add(floor_slab())), "not dynamic"));
}

TEST(Bodies, OnlyLeavingTheFatBoxEntersTheMoveSetAndOnlyOnce) {
  World world;
  const BodyId id = *world.add(ball_at({}));
  EXPECT_EQ(world.counts().move_set, 1U);
  world.update();
  ASSERT_TRUE(succeeds(world.set_pose(id, {{0.01, 0, 0}})));
  EXPECT_EQ(world.counts().move_set, 0U);
  ASSERT_TRUE(world.set_pose(id, {{1, 0, 0}}) && world.set_pose(id, {{5, 0, 0}}) && world.set_layers(id, 2, 2));
  EXPECT_EQ(world.counts().move_set, 1U);
}

TEST(Bodies, ThePairFilterIsAskedAgainOnlyWhenTold) {
  World world;
  bool allowed = false;
  world.set_pair_filter([&](BodyId, BodyId) { return allowed; });
  const BodyId a = *world.add(ball_at({}));
  ASSERT_TRUE(succeeds(world.add(ball_at({0.5, 0, 0}))));
  world.update();
  allowed = true;
  world.update();
  EXPECT_TRUE(world.pairs().empty());
  ASSERT_TRUE(succeeds(world.refilter(a)));
  world.update();
  EXPECT_EQ(world.contacts().size(), 1U);
}

class SleepingCube : public ::testing::Test {
 protected:
  World world;
  BodyId floor = *world.add(floor_slab());
  BodyId cube = *world.add({.pose = {{0, 0, 0.499}}, .shape = Box{{0.5, 0.5, 0.5}}, .awake = false});

  void SetUp() override {
    world.update();
    world.update();
    ASSERT_FALSE(world.body(cube)->awake);
  }
};

TEST_F(SleepingCube, KeepsItsContactsAtNoCost) {
  EXPECT_TRUE(world.pairs().empty());
  EXPECT_TRUE(world.events().empty());
  EXPECT_EQ(world.contacts(floor, cube)->contacts.size(), 4U);
}

TEST_F(SleepingCube, WakesWhenItsFloorGoes) {
  ASSERT_TRUE(succeeds(world.remove(floor)));
  EXPECT_TRUE(world.body(cube)->awake);
  world.update();
  ASSERT_EQ(world.events().size(), 1U);
  EXPECT_EQ(world.events()[0], (ContactEvent{ContactChange::end, floor, cube}));
}

TEST_F(SleepingCube, WakesWhenItsFloorSinksALittle) {
  ASSERT_TRUE(succeeds(world.set_pose(floor, {{0, 0, -1.03}})));
  EXPECT_TRUE(world.body(cube)->awake);
}

TEST_F(SleepingCube, WakesForAWallButNotForASensor) {
  BodyDef wall = cube_at({0.8, 0, 0.5}, BodyMotion::fixed);
  wall.sensor = true;
  ASSERT_TRUE(succeeds(world.add(wall)));
  world.update();
  EXPECT_FALSE(world.body(cube)->awake);
  EXPECT_EQ(world.events().size(), 1U);
  wall.sensor = false;
  ASSERT_TRUE(succeeds(world.add(wall)));
  world.update();
  EXPECT_TRUE(world.body(cube)->awake);
}

}  // namespace
}  // namespace impinge::testing
