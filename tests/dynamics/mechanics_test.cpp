#include <numbers>

#include "dynamics/worlds.h"

namespace impinge::testing {
namespace {

const Box slab{{0.5, 0.5, 0.1}};

StepSettings on_slope(double degrees, double bearing) {
  const double angle = degrees * std::numbers::pi / 180;
  return {.gravity = Vec3{std::sin(angle) * std::cos(bearing), std::sin(angle) * std::sin(bearing), -std::cos(angle)} *
                     gravity};
}

Vec3 own_momentum(const World& world, BodyId id) {
  const BodyDef body = *world.body(id);
  const Vec3 spin = rotate(inverse(body.pose.rotation), body.angular_velocity);
  return rotate(body.pose.rotation, world.mass_properties(id)->inertia * spin);
}

double kinetic_energy(const World& world, BodyId id) {
  const BodyDef body = *world.body(id);
  return (world.mass_properties(id)->mass * length_squared(body.velocity) +
          dot(body.angular_velocity, own_momentum(world, id))) /
         2;
}

TEST(Mechanics, ForcesGravityAndDampingAct) {
  World world;
  const BodyId thrown = *world.add({.shape = cube, .velocity = {1, 0, 0}});
  const BodyId pushed = *world.add({.pose = {{0, 9, 0}}, .shape = cube, .mass = 6, .gravity_scale = 0});
  const BodyId damped = *world.add({.pose = {{0, -9, 0}}, .shape = cube, .velocity = {1, 0, 0}, .linear_damping = 1});
  ASSERT_TRUE(world.add_force(pushed, {360, 0, 0}) && world.add_torque(pushed, {0, 0, 60}));
  run(world, 60);
  EXPECT_LT(length(position_of(world, thrown) - Vec3{1, 0, -gravity / 2}), 0.021);
  EXPECT_LT(length(velocity_of(world, thrown) - Vec3{1, 0, -gravity}), 1e-12);
  EXPECT_LT(length(velocity_of(world, pushed) - Vec3{1, 0, 0}), 1e-12);
  EXPECT_LT(length(world.body(pushed)->angular_velocity - Vec3{0, 0, 1}), 1e-12);
  EXPECT_NEAR(velocity_of(world, damped).x, std::exp(-1), 1e-3);
}

TEST(Mechanics, ATumblingBodyKeepsItsMomentumAndEnergy) {
  for (const double rate : {5.0, 500.0}) {
    World world;
    const BodyId id = *world.add({.shape = Box{{0.1, 0.4, 1}}, .angular_velocity = Vec3{0.1, 1, 0.1} * rate});
    const Vec3 momentum = own_momentum(world, id);
    const double energy = kinetic_energy(world, id);
    run(world, 600, {.gravity = {}});
    EXPECT_NEAR(kinetic_energy(world, id) / energy, 1, 1e-6);
    EXPECT_TRUE(rate > 10 || length(own_momentum(world, id) - momentum) < 0.03 * length(momentum));
  }
}

TEST(Mechanics, ABodySpinsAboutItsCentreOfMass) {
  World world;
  const BodyId id = *world.add({.shape = *Compound::create({{cube, {{2, 0, 0}}}}), .angular_velocity = {0, 0, 3}});
  run(world, 50, {.gravity = {}});
  EXPECT_LT(length(position_of(world, id) - Vec3{2 - 2 * std::cos(2.5), -2 * std::sin(2.5), 0}), 1e-9);
}

TEST(Mechanics, AStackStandsAsWellFarFromTheOrigin) {
  for (const Vec3& site : {Vec3{}, Vec3{5e5, 5e6, 0}}) {
    World world;
    add_fixed(world);
    Random random(1);
    BodyId top;
    Vec3 start;
    for (int i = 0; i < 10; ++i) {
      start = site + Vec3{random.uniform(-0.05, 0.05), random.uniform(-0.05, 0.05), i + 0.5};
      top = *world.add({.pose = {start, Quat::from_axis_angle({0, 0, 1}, 0.1 * i)}, .shape = cube});
    }
    run(world, 600, {.sleep_speed = 0});
    EXPECT_LT(length(position_of(world, top) - start), 0.02);
    EXPECT_LT(length(velocity_of(world, top)), 0.005);
  }
}

TEST(Mechanics, SmallStacksAndHeavyLoadsStand) {
  for (const auto& [half, top_density] : {std::pair{0.002, 1.0}, {0.05, 1.0}, {0.5, 1000.0}}) {
    World world;
    add_fixed(world);
    const int count = top_density > 1 ? 2 : 10;
    BodyId top;
    for (int i = 1; i <= count; ++i) {
      top = *world.add({.pose = {Vec3{0.01 * (i % 3), 0, 2.0 * i - 1} * half},
                        .shape = Box{{half, half, half}},
                        .density = i == count ? top_density : 1});
    }
    const Vec3 start = position_of(world, top);
    run(world, 200, {.sleep_speed = 0});
    EXPECT_LT(length(position_of(world, top) - start), 0.003 * count * half) << half;
  }
}

TEST(Mechanics, TheTopOfATallStackSinksByUnderThreeMillimetres) {
  for (const int count : {10, 14}) {
    World world;
    add_fixed(world);
    BodyId top;
    for (int i = 0; i < count; ++i) top = *world.add({.pose = {{0, 0, 2.0 * i + 1}}, .shape = Box{{1, 1, 1}}});
    run(world, 120, {.sleep_speed = 0});
    EXPECT_NEAR(position_of(world, top).z, 2.0 * count - 1, 0.003) << count;
  }
}

TEST(Mechanics, APyramidNeitherRocksNorWalks) {
  World world;
  add_fixed(world);
  constexpr int layers = 11;
  BodyId top;
  for (int side = layers; side > 0; --side) {
    for (int x = 0; x < side; ++x) {
      for (int y = 0; y < side; ++y)
        top = *world.add({.pose = {{x - (side - 1) / 2.0, y - (side - 1) / 2.0, layers - side + 0.5}}, .shape = cube});
    }
  }
  run(world, 50);
  EXPECT_LT(length(position_of(world, top) - Vec3{0, 0, layers - 0.5}), 0.002);
  EXPECT_EQ(world.counts().awake, 0U);
}

TEST(Mechanics, TheGroundBearsTheWeightWhateverTheStep) {
  World world;
  const BodyId ground = add_fixed(world);
  const BodyId box = *world.add({.pose = {{0, 0, 0.5}}, .shape = cube, .can_sleep = false, .mass = 2});
  run(world, 60);
  for (const double dt : {1.0 / 60, 1.0 / 50, 1.0 / 70}) {
    run(world, 1, {.dt = dt});
    const BodyContacts pair = *world.contacts(ground, box);
    double impulse = 0;
    for (const ContactHistory& point : pair.history) impulse += point.normal_impulse;
    EXPECT_NEAR(impulse / dt, 2 * gravity, 0.2);
  }
}

TEST(Mechanics, FrictionIsCoulombsInEveryDirection) {
  for (const double bearing : {0.0, 0.4, 0.785, 2.0}) {
    World world;
    add_fixed(world, HalfSpace{}, {}, 1);
    const BodyId id = *world.add({.pose = {{0, 0, 0.1}}, .shape = slab, .can_sleep = false, .friction = 0.25});
    World steeper = world;
    run(world, 180, on_slope(26, bearing));
    EXPECT_LT(length(position_of(world, id) - Vec3{0, 0, 0.1}), 0.001);
    const StepSettings slope = on_slope(30, bearing);
    run(steeper, 120, slope);
    const double speed = 2 * (gravity / 2 + 0.5 * slope.gravity.z);
    EXPECT_LT(length(velocity_of(steeper, id) - Vec3{std::cos(bearing), std::sin(bearing), 0} * speed), 0.01 * speed);
  }
}

TEST(Mechanics, FrictionStopsASpin) {
  World world;
  add_fixed(world);
  const BodyId id = *world.add({.pose = {{0, 0, 0.1}}, .shape = slab, .angular_velocity = {0, 0, 10}});
  run(world, 12);
  // The weight is on the corners, and the radius of gyration squared is 1/6.
  EXPECT_NEAR(world.body(id)->angular_velocity.z, 10 - 0.2 * 0.5 * gravity * std::sqrt(0.5) * 6, 0.02);
  EXPECT_LT(length(velocity_of(world, id)), 0.005);
  run(world, 30);
  EXPECT_LT(length(world.body(id)->angular_velocity), 1e-3);
}

TEST(Mechanics, ASlabOnASlopeThatIsJoggedRoundKeepsItsPlace) {
  World world;
  add_fixed(world, HalfSpace{}, {}, 2);
  const BodyId id = *world.add({.pose = {{0, 0, 0.1}}, .shape = Box{{0.05, 0.05, 0.1}}, .mass = 1, .friction = 2});
  const StepSettings slope{.gravity = {3, 0, -9}, .sleep_speed = 0};
  run(world, 20, slope);
  const Vec3 start = position_of(world, id);
  for (int i = 0; i < 100; ++i) {
    ASSERT_TRUE(world.set_velocity(id, velocity_of(world, id), {0, 0, i % 2 == 0 ? 0.4 : -0.4}));
    run(world, 1, slope);
  }
  EXPECT_LT(length(position_of(world, id) - start), 1.5e-3) << "only while it twists can it creep";
}

TEST(Mechanics, ASpinningSlabIsEasyToPush) {
  World world;
  add_fixed(world);
  const BodyId id =
      *world.add({.pose = {{0, 0, 0.1}}, .shape = slab, .velocity = {0.5, 0, 0}, .angular_velocity = {0, 0, 12}});
  run(world, 12);
  EXPECT_GT(velocity_of(world, id).x, 0.35) << "without the spin it would have stopped";
}

TEST(Mechanics, BallsAndCylindersRoll) {
  for (const auto& [shape, share] : {std::pair<Shape, double>{Sphere{0.5}, 5.0 / 7}, {Cylinder{0.5, 0.7}, 2.0 / 3}}) {
    World world;
    add_fixed(world);
    const Quat lying = Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2);
    const BodyId id = *world.add({.pose = {{0, 0, 0.5}, lying}, .shape = shape});
    const StepSettings slope = on_slope(20, 0);
    run(world, 180, slope);
    EXPECT_LT(length(velocity_of(world, id) - Vec3{3 * share * slope.gravity.x, 0, 0}), 0.05);
  }
}

TEST(Mechanics, RollingAndRockingGainNoEnergy) {
  const Shape weighted = *Compound::create({{Sphere{0.3}, {}}, {Box{{0.12, 0.12, 0.08}}, {{0, 0, -0.15}}}});
  const Quat lying = Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2);
  for (const Shape& shape : {Shape{Sphere{0.3}}, Shape{Capsule{0.3, 0.2}}, Shape{Cylinder{0.3, 0.2}},
                             Shape{Ellipsoid{{0.45, 0.3, 0.4}}}, weighted}) {
    for (const double rate : {0.02, 2.0}) {
      World world;
      add_fixed(world);
      const Quat rotation = std::holds_alternative<Compound>(shape) ? Quat{} : lying;
      const BodyId id = *world.add({.pose = {{0, 0, 0.3}, rotation}, .shape = shape, .angular_velocity = {0, rate, 0}});
      const auto most_energy = [&] {
        double most = 0;
        for (int i = 0; i < 300; ++i) {
          run(world, 1, {.sleep_speed = 0});
          most = std::max(most, kinetic_energy(world, id));
        }
        return most;
      };
      run(world, 60, {.sleep_speed = 0});
      const double at_first = most_energy();
      run(world, 600, {.sleep_speed = 0});
      EXPECT_LT(most_energy(), 1.02 * at_first) << type_name(shape) << " at " << rate;
    }
  }
}

TEST(Mechanics, CollisionsKeepMomentumAndPartAtTheLargerRestitution) {
  for (const double restitution : {0.0, 0.4, 1.0}) {
    World world;
    const BodyId a = *world.add({.pose = {{-2, 0, 0}}, .shape = cube, .velocity = {5, 0, 0}, .mass = 1});
    const BodyId b = *world.add({.shape = cube, .mass = 3, .restitution = restitution});
    run(world, 40, {.gravity = {}});
    EXPECT_LT(length(velocity_of(world, a) + 3 * velocity_of(world, b) - Vec3{5, 0, 0}), 1e-12);
    EXPECT_NEAR(velocity_of(world, b).x - velocity_of(world, a).x, 5 * restitution, 0.05);
    EXPECT_LT(length(world.body(a)->angular_velocity), 0.05);
  }
}

TEST(Mechanics, AnElasticBallKeepsItsHeight) {
  World world;
  add_fixed(world);
  const BodyId id = *world.add({.pose = {{0, 0, 3}}, .shape = Sphere{0.2}, .mass = 1, .restitution = 1});
  run(world, 900);
  EXPECT_NEAR(position_of(world, id).z + kinetic_energy(world, id) / gravity, 3, 0.3);
}

TEST(Mechanics, AnOverlapIsUndoneWithoutAThrow) {
  World world;
  add_fixed(world);
  const BodyId id = *world.add({.pose = {{0, 0, -1}}, .shape = cube});
  for (int i = 0; i < 90; ++i) {
    run(world, 1);
    ASSERT_LT(position_of(world, id).z, 0.501);
  }
  EXPECT_NEAR(position_of(world, id).z, 0.5, 0.001);
}

TEST(Mechanics, AKinematicPlatformCarriesItsLoadAndIsNotPushed) {
  World world;
  const BodyId platform =
      *world.add({.shape = Box{{3, 3, 0.5}}, .motion = BodyMotion::kinematic, .angular_velocity = {0, 0, 0.5}});
  const BodyId load = *world.add({.pose = {{1, 0, 1}}, .shape = cube, .velocity = {0, 0.5, 0}});
  run(world, 120);
  EXPECT_EQ(position_of(world, platform), Vec3{});
  EXPECT_NEAR(world.pose(platform)->rotation.z, std::sin(0.5), 1e-12);
  EXPECT_LT(length(position_of(world, load) - Vec3{std::cos(1), std::sin(1), 1}), 0.01);
}

TEST(Mechanics, SensorsPushNothing) {
  World world;
  ASSERT_TRUE(world.add({.shape = cube, .motion = BodyMotion::fixed, .sensor = true}));
  const BodyId id = *world.add({.pose = {{-3, 0, 0}}, .shape = Sphere{0.1}, .velocity = {60, 0, 0}});
  run(world, 6, {.gravity = {}});
  EXPECT_NEAR(position_of(world, id).x, 3, 1e-12);
}

TEST(Mechanics, ATrayCarriesMoreBodiesThanThereAreColours) {
  World world;
  add_fixed(world);
  const BodyId tray = *world.add({.pose = {{0, 0, 0.1}}, .shape = Box{{6, 6, 0.1}}});
  for (int x = -4; x <= 4; ++x) {
    for (int y = -4; y <= 4; ++y)
      ASSERT_TRUE(world.add({.pose = {{1.2 * x, 1.2 * y, 0.7}}, .shape = cube, .mass = 100}));
  }
  run(world, 60);
  EXPECT_EQ(world.counts().awake, 0U);
  for (const BodyId id : world.bodies()) EXPECT_TRUE(id <= tray || std::abs(position_of(world, id).z - 0.7) < 0.002);
}

TEST(Mechanics, BadSettingsAndRunawaysAreErrors) {
  World world;
  const BodyId id = *world.add({.shape = cube, .velocity = {1e30, 0, 0}});
  EXPECT_EQ(step(world, {.gravity = {0, NAN, 0}}).error().message, "gravity: must be finite and within 1e30");
  EXPECT_FALSE(step(world, {.dt = 0}));
  EXPECT_FALSE(step(world, {.substeps = 0}));
  EXPECT_EQ(step(world, {.dt = 10}).error().message, "body 0 was stopped: its position or speed would pass 1e30");
  EXPECT_EQ(position_of(world, id), Vec3{});
  EXPECT_TRUE(world.validate());
}

}  // namespace
}  // namespace impinge::testing
