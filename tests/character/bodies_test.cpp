// A character among bodies that move.

#include "character/course.h"

namespace impinge::testing {
namespace {

class AmongBodies : public ::testing::Test, protected Course {
 protected:
  BodyId drive(const CompoundChild& solid, const Vec3& velocity, const Vec3& spin = {}) {
    BodyDef def{.pose = solid.pose, .shape = solid.shape, .motion = BodyMotion::kinematic};
    def.velocity = velocity;
    def.angular_velocity = spin;
    return *world.add(def);
  }
  BodyId loose(const CompoundChild& solid, double mass) {
    return *world.add({.pose = solid.pose, .shape = solid.shape, .mass = mass});
  }
  Vec3 position_of(BodyId body) const { return world.pose(body)->position; }
};

TEST_F(AmongBodies, ItRidesALiftUpAndDownAtAnySpeed) {
  const BodyId lift = drive(block({-1, -1, -0.1}, {1, 1, 0}), {});
  enter({});
  for (const double speed : {2.0, -2.0, 40.0, -40.0}) {
    ASSERT_TRUE(world.set_velocity(lift, {speed / 2, 0, speed}));
    EXPECT_EQ(run(20), 0);
    EXPECT_LT(length(hero.position - position_of(lift) - Vec3{0, 0, 0.05}), 0.003);
  }
}

TEST_F(AmongBodies, ATurntableCarriesAndTurnsIt) {
  const BodyId table = drive({Cylinder{4, 0.1}, {{0, 0, -0.1}}}, {}, {0, 0, 2});
  enter({3, 0, 0});
  const Pose start = *world.pose(table);
  EXPECT_EQ(run(300), 0);
  const Quat turn = world.pose(table)->rotation * inverse(start.rotation);
  EXPECT_LT(length(hero.position - rotate(turn, {3, 0, 0.3 / 128})), 1e-5);
  EXPECT_LT(length(hero.facing - rotate(turn, {1, 0, 0})), 1e-9);
}

TEST_F(AmongBodies, InAFastTrainItJumpsOnTheSpotAndLeavesTheLuggageAlone) {
  const Vec3 speed{50, 0, 0};
  const BodyId floor = drive(block({-3, -1, -0.1}, {3, 1, 0}), speed);
  drive(block({-0.6, -1, 0}, {-0.5, 1, 3}), speed);
  drive(block({1.5, -1, 0}, {1.6, 1, 3}), speed);
  const BodyId bag = loose(block({-0.49, 0.2, 0}, {-0.3, 0.4, 0.6}), 3);
  ASSERT_TRUE(world.set_velocity(bag, speed));
  hero = *add_character(world, {});
  ASSERT_TRUE(move_character(world, hero));
  run(10);
  run(1, {.jump = 4});
  EXPECT_GT(run(60), 40);
  EXPECT_NEAR(hero.position.x - position_of(floor).x, 0, 1e-6);
  EXPECT_NEAR(position_of(bag).x - position_of(floor).x, -0.395, 0.002);
  run(40, {.walk = {3, 0, 0}});
  run(1, {.jump = 4});
  run(60, {.walk = {3, 0, 0}});
  EXPECT_NEAR(hero.position.x - position_of(floor).x, 1.2, 0.003);
}

TEST_F(AmongBodies, AConveyorCarriesItAndSoDoesAPlatformThatIsSentOrPut) {
  BodyDef belt = floor_slab();
  belt.surface_velocity = {2, 0, 0};
  ASSERT_TRUE(world.add(belt));
  enter({});
  run(1, {.jump = 3});
  run(58);
  EXPECT_NEAR(hero.position.x, 2, 0.04);

  const BodyId lift = drive(block({-1, -1, 4.9}, {1, 1, 5}), {});
  enter({0, 0, 5});
  for (int i = 1; i <= 20; ++i) {
    const Pose goal{{0.4 * i, 0, 4.95 + 0.1 * i}};
    ASSERT_TRUE(i > 10 ? world.move_to(lift, goal) : world.set_pose(lift, goal));
    EXPECT_EQ(run(1), 0);
  }
  EXPECT_LT(length(hero.position - Vec3{8, 0, 7}), 0.003);
}

TEST_F(AmongBodies, ItOpensADoorAndRollsBackWithItsWorld) {
  fix({HalfSpace{}});
  const BodyId leaf = loose(block({1, -0.5, 0.02}, {1.04, 0.5, 2}), 30);
  ASSERT_TRUE(
      succeeds(world.add_joint({.type = JointType::hinge, .b = leaf, .anchor = {1.02, 0.5, 1}, .axis = {0, 0, 1}})));
  enter({});
  run(20, {.walk = {2, 0, 0}});
  const WorldSnapshot snapshot = world.snapshot();
  const Character before = hero;
  run(70, {.walk = {2, 0, 0}});
  EXPECT_GT(hero.position.x, 2.4);
  const World first = world;
  const Character first_hero = hero;
  world.roll_back(snapshot);
  hero = before;
  run(70, {.walk = {2, 0, 0}});
  EXPECT_TRUE(have_same_state(world, first));
  EXPECT_TRUE(hero == first_hero);
}

TEST_F(AmongBodies, AWallWipesItOffAPlatform) {
  fix({HalfSpace{{0, 0, 1}, -2}});
  fix(block({2, -3, 0.5}, {2.01, 3, 3}));
  drive(block({-1, -1, -0.1}, {1, 1, 0}), {30, 0, 0});
  hero = *add_character(world, {});
  ASSERT_TRUE(move_character(world, hero));
  run(15);
  EXPECT_LT(hero.position.x, 1.7);
  EXPECT_FALSE(hero.ground);
}

TEST_F(AmongBodies, AMovingWallPushesItAndAPressPutsItOutAboveTheFloor) {
  fix(block({-20, -20, -0.05}, {20, 20, 0}));
  const BodyId wall = drive(block({-1.1, -2, 0}, {-1, 2, 2}), {3, 0, 0});
  enter({});
  EXPECT_EQ(run(59), 0);
  EXPECT_NEAR(hero.position.x, 2.3, 0.003);
  ASSERT_TRUE(world.remove(wall));
  drive(block({0, -3, 2}, {5, 3, 9}), {0, 0, -1});
  int crushes = 0;
  for (int i = 0; i < 100; ++i) {
    run(1);
    crushes += last.crushed ? 1 : 0;
    ASSERT_GT(hero.position.z, 0);
  }
  EXPECT_EQ(crushes, 1);
}

TEST_F(AmongBodies, ItPushesWhatItIsStrongEnoughFor) {
  for (const double mass : {2.0, 40.0, 150.0}) {
    SCOPED_TRACE(mass);
    world = {};
    fix({HalfSpace{}});
    const BodyId crate = loose(block({1, -0.5, 0}, {2, 0.5, 1}), mass);
    enter({});
    run(180, {.walk = {1.5, 0, 0}});
    EXPECT_NEAR(hero.position.x, mass < 100 ? 4.3 : 0.7, mass < 100 ? 0.25 : 0.01);
    EXPECT_NEAR(position_of(crate).x - hero.position.x, 0.8, 0.01);
    EXPECT_NEAR(position_of(crate).z, 0.5, 0.005);
    EXPECT_EQ(hero.pushed, crate);
  }
}

TEST_F(AmongBodies, ItKicksABallAndClimbsABoxThatCannotMove) {
  fix({HalfSpace{}});
  const BodyId ball = loose({Sphere{0.11}, {{1, 0, 0.11}}}, 0.4);
  enter({});
  for (int i = 0; i < 60; ++i) {
    run(1, {.walk = {3, 0, 0}});
    ASSERT_LT(hero.position.z, 0.01);
  }
  EXPECT_GT(position_of(ball).x, hero.position.x);
  ASSERT_TRUE(world.remove(ball));
  loose(block({4, -0.5, 0}, {4.6, 0.5, 0.25}), 5);
  fix(block({4.6, -3, 0}, {9, 3, 0.5}));
  run(60, {.walk = {3, 0, 0}});
  EXPECT_NEAR(hero.position.z, 0.5, 0.003);
}

TEST_F(AmongBodies, ItsWeightTipsASeesawAndLetsACrateSleep) {
  fix({HalfSpace{}});
  fix(block({-0.05, -1, 0}, {0.05, 1, 0.3}));
  const BodyId plank = loose(block({-2, -0.4, 0.3}, {2, 0.4, 0.35}), 30);
  const BodyId crate = loose(block({5, -0.5, 0}, {6, 0.5, 1}), 50);
  enter({1.5, 0, 0.35});
  EXPECT_EQ(run(90), 0);
  EXPECT_LT(to_world(*world.pose(plank), {2, 0, 0}).z, 0.04);
  hero = {{5.5, 0, 1}, {}, {}, {1, 0, 0}, hero.body};
  run(90);
  EXPECT_EQ(hero.ground->body, crate);
  EXPECT_FALSE(world.body(crate)->awake);
}

TEST_F(AmongBodies, OthersMeetItsBodyAndFiltersLetItThrough) {
  fix({HalfSpace{}});
  const BodyId curtain = fix(block({1, -2, 0}, {1.1, 2, 2}));
  const BodyId ghost = fix(block({2, -2, 0}, {2.1, 2, 2}));
  const BodyId door =
      *world.add({.pose = {{3, 0, 1}}, .shape = Sphere{0.5}, .motion = BodyMotion::fixed, .sensor = true});
  const Character guard = *add_character(world, {{3.6, 0, 0}});
  enter({});
  ASSERT_TRUE(world.set_ignored(hero.body, curtain));
  for (int i = 0; i < 90; ++i) {
    ASSERT_TRUE(step(world));
    last = *move_character(world, hero, {.walk = {3, 0, 0}, .collides_with = [&](BodyId id) { return id != ghost; }});
  }
  EXPECT_EQ(last.wall->body, guard.body);
  EXPECT_NEAR(hero.position.x, 3, 0.005);
  EXPECT_FALSE(world.contacts(hero.body, door)->contacts.empty());

  const BodyId hat = loose(block({2.8, -0.2, 1.9}, {3.2, 0.2, 2}), 500);
  const Vec3 before = hero.position;
  run(20);
  EXPECT_LT(length(hero.position - before), 0.005);
  EXPECT_GT(position_of(hat).z, 1.8);
}

}  // namespace
}  // namespace impinge::testing
