#include "dynamics/jointed_worlds.h"

namespace impinge::testing {
namespace {

TEST(Hits, NoBallPassesADoorABatOrAGate) {
  Random random(4);
  for (const double speed : {5.0, 40.0, 900.0}) {
    for (const BodyMotion motion : {BodyMotion::dynamic, BodyMotion::kinematic}) {
      World world;
      const Box sheet{{0.01, 1, 1}};
      const BodyId gate =
          *world.add({.pose = {{0.5, 0, 0}}, .shape = sheet, .motion = BodyMotion::fixed, .sensor = true});
      const BodyId ball = *world.add({.shape = Sphere{0.02}, .awake = false});
      const BodyId door = *world.add(
          {.pose = {{-random.uniform(1, 2), 0, 0}}, .shape = sheet, .motion = motion, .velocity = {speed, 0, 0}});
      int gate_events = 0;
      for (int i = 0; i < 60; ++i) {
        run(world, 1, {.gravity = {}});
        ASSERT_GT(position_of(world, ball).x, position_of(world, door).x) << speed;
        for (const ContactEvent& event : world.events()) gate_events += event.a == ball && event.b == gate ? 1 : 0;
      }
      EXPECT_EQ(gate_events, 2) << speed;
    }
  }
}

TEST(Hits, ASwungBatHitsABall) {
  World world;
  ASSERT_TRUE(
      world.add({.shape = Box{{1, 0.01, 0.1}}, .motion = BodyMotion::kinematic, .angular_velocity = {0, 0, 50}}));
  const BodyId ball = *world.add({.pose = {{0.3, 0.7, 0}}, .shape = Sphere{0.03}});
  run(world, 4, {.gravity = {}});
  EXPECT_GT(length(velocity_of(world, ball)), 30);
}

TEST(Hits, ABouncePassesAlongARow) {
  for (const double gap : {0.0, 0.001, 0.02}) {
    World world;
    const auto add_ball = [&](double x, double speed) {
      return *world.add({.pose = {{x, 0, 0}}, .shape = Sphere{0.1}, .velocity = {speed, 0, 0}, .restitution = 1});
    };
    BodyId last = add_ball(-0.6, 2);
    for (int i = 0; i < 5; ++i) last = add_ball(i * (0.2 + gap), 0);
    run(world, 40, {.gravity = {}});
    for (const BodyId id : world.bodies()) EXPECT_NEAR(velocity_of(world, id).x, id == last ? 2 : 0, 1e-6) << gap;
  }
}

TEST(Hits, AFastBallThatOnlyGrazesAnotherCutsIt) {
  Random random(3);
  for (int i = 0; i < 40; ++i) {
    World world;
    const double radius = 0.02;
    const double angle = random.uniform(1.1, 1.3);
    const BodyId target = *world.add({.shape = Sphere{radius}, .friction = 0, .restitution = 1});
    ASSERT_TRUE(world.add({.pose = {Vec3{-random.uniform(3, 6), -2 * std::sin(angle), 0} * radius},
                           .shape = Sphere{radius},
                           .velocity = {random.uniform(5, 30), 0, 0}}));
    run(world, 5, weightless);
    EXPECT_NEAR(std::atan2(velocity_of(world, target).y, velocity_of(world, target).x), angle, 0.03) << i;
  }
}

TEST(Hits, AnElasticBallBouncesFullyWhereverItsStepEnds) {
  Random random(8);
  for (int i = 0; i < 200; ++i) {
    World world;
    const Vec3 rise{0, 0, i % 2 == 0 ? 0 : random.uniform(-5, 5)};
    ASSERT_TRUE(world.add({.shape = Box{{9, 9, 1}}, .motion = BodyMotion::kinematic, .velocity = rise}));
    const double height = random.uniform(0.03, 1);
    const BodyId ball =
        *world.add({.pose = {{0, 0, 2 + height}}, .shape = Sphere{1}, .velocity = rise, .restitution = 1});
    run(world, 240, {.dt = 1.0 / 120});
    const double speed = velocity_of(world, ball).z - rise.z;
    EXPECT_NEAR(position_of(world, ball).z - 2 * rise.z - 2 + speed * speed / (2 * gravity), height, 1e-3) << i;
  }
}

TEST(Hits, ASlowBallReachesTheGroundBeforeItBounces) {
  Random random(9);
  for (int i = 0; i < 100; ++i) {
    World world;
    add_fixed(world);
    const double height = random.uniform(0.05, 0.1);
    const BodyId ball = *world.add({.pose = {{0, 0, 1 + height}}, .shape = Sphere{1}, .restitution = 0.5});
    for (int k = 0; k < 20 && velocity_of(world, ball).z <= 0; ++k) run(world, 1);
    EXPECT_NEAR(totals_of(world, 1).energy() / (world.mass_properties(ball)->mass * gravity), height / 4, 0.004) << i;
  }
}

TEST(Hits, TwoThatMeetAtTheTopOfTheirFlightFallOnAlike) {
  World world;
  const Vec3 up{0, 0, 0.51 * gravity / 60};
  const BodyId still = *world.add({.shape = Sphere{1}, .velocity = up});
  const BodyId thrown = *world.add({.pose = {{-2.1, 0, 0}}, .shape = Sphere{1}, .velocity = up + Vec3{10, 0, 0}});
  run(world, 3);
  EXPECT_NEAR(velocity_of(world, thrown).z, velocity_of(world, still).z, 1e-6);
}

TEST(Hits, ASmallBodyThatSpinsDoesNotSwingADoorRoundIt) {
  World world;
  const BodyId door = *world.add({.shape = Box{{0.01, 1, 1}}, .velocity = {-150, 0, 0}});
  ASSERT_TRUE(world.add({.pose = {{-1, 0.5, 0}}, .shape = Box{{0.05, 0.04, 0.03}}, .angular_velocity = {0, 0, 300}}));
  run(world, 1, {.gravity = {}});
  EXPECT_NEAR(world.pose(door)->rotation.w, 1, 1e-9);
}

TEST(Hits, ABallBouncesOffALightCrateOnTheFloor) {
  World world;
  add_fixed(world);
  ASSERT_TRUE(world.add({.pose = {{0, 0, 0.5}}, .shape = cube, .mass = 1}));
  const BodyId ball = *world.add({.pose = {{0, 0, 2.1}}, .shape = Sphere{0.1}, .mass = 1, .restitution = 0.8});
  run(world, 49);
  EXPECT_NEAR(position_of(world, ball).z, 1.1 + 0.64, 0.03);
}

TEST(Hits, ALandingTellsItsSpeedAndImpulseOnce) {
  Random random(5);
  for (int i = 0; i < 40; ++i) {
    World world;
    add_fixed(world);
    const double drop = random.uniform(0.5, 3);
    const double restitution = i % 2 * 0.5;
    ASSERT_TRUE(world.add({.pose = {{1, 2, 0.5 + drop}}, .shape = cube, .mass = 2, .restitution = restitution}));
    while (world.events().empty()) run(world, 1);
    const ContactEvent hit = world.events()[0];
    const double speed = std::sqrt(2 * gravity * drop);
    EXPECT_NEAR(hit.speed, speed, 0.07);
    EXPECT_NEAR(hit.impulse, 2 * (1 + restitution) * speed, 0.4);
    EXPECT_EQ(hit.normal, (Vec3{0, 0, 1}));
    EXPECT_LT(length(hit.point - Vec3{1, 2, 0}), 0.01);
    EXPECT_TRUE(world.validate());
    for (int later = 0; later < 30 && restitution == 0; ++later) {
      run(world, 1);
      ASSERT_TRUE(world.events().empty()) << drop;
    }
  }
}

TEST(Hits, AFastGirderLandsOnTheGroundWhereverItsStepEnds) {
  for (int i = 0; i < 40; ++i) {
    World world;
    add_fixed(world);
    const BodyId girder = *world.add(
        {.pose = {{0, 0, 0.3 + 24.0 / 60 - i * 2e-4}}, .shape = Box{{6, 0.3, 0.3}}, .velocity = {0, 0, -24}});
    for (int k = 0; k < 4; ++k) {
      run(world, 1);
      ASSERT_GT(position_of(world, girder).z, 0.3 - 0.005) << i;
    }
  }
}

TEST(Hits, ALoadThatLandsOnACrateStaysThere) {
  Random random(6);
  for (const double mass : {0.1, 1.0, 10.0, 1000.0}) {
    for (int i = 0; i < 20; ++i) {
      World world;
      add_fixed(world);
      const BodyId crate = *world.add({.pose = {{0, 0, 0.5}}, .shape = cube, .mass = 1});
      const double drop = std::pow(10, random.uniform(-1.3, 1));
      const BodyId load = *world.add({.pose = {{0.1, 0, 1.5 + drop}}, .shape = cube, .mass = mass});
      const double speed = std::sqrt(2 * gravity * drop);
      std::vector<ContactEvent> events;
      for (int k = 0; k < 110; ++k) {
        run(world, 1);
        ASSERT_LT(velocity_of(world, load).z, 0.03 * speed + 0.03) << mass << " from " << drop;
        std::ranges::copy_if(world.events(), std::back_inserter(events), [&](auto& one) { return one.a == crate; });
      }
      ASSERT_FALSE(events.empty()) << mass << " from " << drop;
      EXPECT_EQ(events.size(), 1U) << mass << " from " << drop;
      EXPECT_NEAR(events[0].impulse, mass * speed, mass * (0.25 + 0.03 * speed)) << drop;
    }
  }
}

TEST(Hits, NoLoadReboundsFromAPyramidOrAMovingPlatform) {
  // The largest is a crowd, by its contacts.
  for (const int layers : {1, 4, 8}) {
    for (const double mass : {1.0, 4.0, 20.0, 1000.0}) {
      World world;
      ASSERT_TRUE(world.add({.pose = {{0, 0, -0.5}},
                             .shape = Box{{9, 9, 0.5}},
                             .motion = BodyMotion::kinematic,
                             .velocity = {layers == 1 ? 0.2 : 0, 0, 0}}));
      for (int side = layers; side > 0; --side) {
        for (int i = 0; i < side * side; ++i) {
          const int row = i / side;
          const Vec3 place{(i % side - (side - 1) / 2.0) * 1.05, (row - (side - 1) / 2.0) * 1.05, layers - side + 0.5};
          add_box(world, place, cube.half_extents, 1);
        }
      }
      const StepSettings awake{.sleep_speed = 0};
      run(world, 15, awake);
      const BodyId load =
          *world.add({.pose = {{0, 0, layers + 0.85}}, .shape = cube, .velocity = {0, 0, -6}, .mass = mass});
      for (int i = 0; i < 15; ++i) {
        run(world, 1, awake);
        ASSERT_LT(velocity_of(world, load).z, 0.02 * 6) << layers << ' ' << mass;
        ASSERT_GT(position_of(world, load).z, layers + 0.5 - 0.01) << layers << ' ' << mass;
      }
    }
  }
}

TEST(Hits, ARamPassesItsMomentumOnThroughALightCrate) {
  for (const double last : {1.0, 30.0, 1000.0}) {
    World world;
    add_fixed(world, HalfSpace{}, {}, 0);
    const BodyId ram = *world.add({.pose = {{-1.2, 0, 0.5}}, .shape = cube, .velocity = {5, 0, 0}, .mass = 1000});
    const std::array row{ram, add_box(world, {0, 0, 0.5}, cube.half_extents, 1),
                         add_box(world, {1, 0, 0.5}, cube.half_extents, last)};
    run(world, 12);
    double momentum = 0;
    for (const BodyId id : row) {
      momentum += world.mass_properties(id)->mass * velocity_of(world, id).x;
      EXPECT_NEAR(velocity_of(world, id).x, 5000 / (1001 + last), 0.2) << last;
    }
    EXPECT_NEAR(momentum, 5000, 1e-6) << last;
  }
}

TEST(Hits, FrictionPassesASlantingHitOnToTheFloor) {
  for (const double mass : {1.0, 100.0}) {
    World world;
    add_fixed(world);
    ASSERT_TRUE(world.add({.pose = {{0, 0, 0.1}}, .shape = Box{{1, 1, 0.1}}, .mass = 1}));
    const BodyId slab =
        *world.add({.pose = {{0, 0, 0.6}}, .shape = Box{{0.5, 0.5, 0.1}}, .velocity = {2, 1, -10}, .mass = mass});
    run(world, 4, weightless);
    EXPECT_LT(length(velocity_of(world, slab)), 0.3) << mass;
  }
}

TEST(Hits, NothingReboundsFromWhatAJointHolds) {
  for (const JointType type : {JointType::slider, JointType::fixed}) {
    for (const double speed : {1.0, 2.0, 20.0}) {
      for (const double mass : {1.0, 100.0}) {
        World world;
        join(world, {.type = type, .b = add_box(world, {}, cube.half_extents, 1), .axis = {1, 0, 0}});
        const BodyId ball =
            *world.add({.pose = {{0.1, -1.3, 0.05}}, .shape = Sphere{0.3}, .velocity = {0, speed, 0}, .mass = mass});
        run(world, 40, weightless);
        EXPECT_LT(length(velocity_of(world, ball)), 0.04) << speed << ' ' << mass;
        EXPECT_NEAR(position_of(world, ball).y, -0.8, 0.01) << speed << ' ' << mass;
      }
    }
  }
}

}  // namespace
}  // namespace impinge::testing
