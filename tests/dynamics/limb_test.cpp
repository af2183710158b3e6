// Among over 512 awake joints, a ragdoll is solved in reduced coordinates. It must behave as it does alone.

#include <numbers>

#include "jointed_worlds.h"
#include "support/allocations.h"

namespace impinge::testing {
namespace {

/// Adds 520 joints, at rest and far away.
World busy(World world) {
  for (int chain = 0; chain < 26; ++chain) {
    BodyId last;
    for (int i = 0; i <= 20; ++i) {
      const Vec3 place{100.0 + i, 100.0 + chain, 100};
      const BodyId link = *world.add({.pose = {place}, .shape = Sphere{0.2}, .gravity_scale = 0});
      if (i > 0) join(world, {.type = JointType::ball, .a = last, .b = link, .anchor = place - Vec3{0.5, 0, 0}});
      last = link;
    }
  }
  return world;
}

World tumbling_ragdoll(std::uint64_t seed, double kick) {
  Random random(seed);
  World world;
  for (const BodyId limb : add_ragdoll(world, {{}, random.rotation()}))
    EXPECT_TRUE(world.add_impulse(limb, random.point(kick) * world.mass_properties(limb)->mass));
  run(world, 1, weightless);
  return world;
}

TEST(Limbs, GoWhereTheyWouldAlone) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    World alone = tumbling_ragdoll(seed, 0.3);
    World among = busy(alone);
    const std::vector<std::uint64_t> before = motion_bits(alone);
    for (World* world : {&alone, &among}) run(*world, 10, weightless);
    double widest = 0;
    for (const BodyId limb : alone.bodies())
      widest = std::max(widest, length(position_of(alone, limb) - position_of(among, limb)));
    EXPECT_NE(motion_bits(alone), before);
    EXPECT_GT(widest, 0) << "or it was the same solver";
    EXPECT_LT(widest, 2e-3) << seed;
  }
}

TEST(Limbs, KeepTheirMomentumAndLimitsAndGainNoEnergy) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    World world = tumbling_ragdoll(seed, 2);
    const std::vector<JointId> joints = world.joints();
    world = busy(world);
    const Totals start = totals_of(world);
    for (int i = 0; i < 40; ++i) {
      run(world, 1, weightless);
      ASSERT_LT(totals_of(world).kinetic, start.kinetic * 1.001) << seed;
      for (const JointId id : joints) {
        const JointDef def = *world.joint(id);
        const JointReading reading = *world.joint_reading(id);
        const JointLimits limits = def.limits ? *def.limits : *def.twist;
        ASSERT_LT(reading.gap, 1e-6);
        ASSERT_NEAR(reading.position, std::clamp(reading.position, limits.lower, limits.upper), 0.05) << seed;
        ASSERT_LT(reading.swing, def.cone.value_or(0) + 0.05) << seed;
      }
    }
    const Totals end = totals_of(world);
    EXPECT_LT(length(end.momentum - start.momentum), 1e-9 * length(start.momentum)) << seed;
    EXPECT_LT(length(end.angular_momentum - start.angular_momentum), 0.02 * length(start.angular_momentum)) << seed;
  }
}

TEST(Limbs, AHingeCountsWholeTurnsWhicheverEndIsTheRoot) {
  for (const bool is_swapped : {false, true}) {
    World world;
    const BodyId hub = add_box(world, {}, {0.3, 0.3, 0.1});
    const BodyId middle = add_box(world, {0, 0, 0.3}, {0.3, 0.3, 0.1});
    const BodyId rotor = add_box(world, {0, 0, 0.6}, {0.3, 0.3, 0.1});
    const auto link = [&](JointType type, BodyId a, BodyId b, double z) {
      return join(world, {.type = type, .a = is_swapped ? b : a, .b = is_swapped ? a : b, .anchor = {0, 0, z}});
    };
    link(JointType::fixed, hub, middle, 0.15);
    const JointId hinge = link(JointType::hinge, middle, rotor, 0.45);
    ASSERT_TRUE(world.set_velocity(rotor, {}, {0, 0, 6 * std::numbers::pi}));
    world = busy(world);
    run(world, 30, weightless);
    EXPECT_NEAR(world.joint_reading(hinge)->position, (is_swapped ? -3 : 3) * std::numbers::pi, 1e-3);
    EXPECT_LT(length(world.velocity(hub)->angular), 1e-9);
  }
}

TEST(Limbs, AWeldReadsTheWeightThatItBears) {
  World world;
  add_fixed(world);
  const BodyId foot = add_box(world, {0, 0, 0.2}, {1, 1, 0.2}, 50);
  const BodyId arm = add_box(world, {0.5, 0, 0.8}, {0.5, 0.1, 0.1}, 5);
  const JointId weld = join(world, {.a = foot, .b = arm, .anchor = {0, 0, 0.8}});
  world = busy(world);
  run(world, 40, kept_awake);
  const JointReading reading = *world.joint_reading(weld);
  EXPECT_LT(length(reading.force - Vec3{0, 0, 5 * gravity}), 0.05);
  EXPECT_LT(length(reading.torque - Vec3{0, -0.5 * 5 * gravity, 0}), 0.05);
  EXPECT_LT(length(position_of(world, arm) - Vec3{0.5, 0, 0.8}), 1e-3);
}

TEST(Limbs, OneThatIsPutElsewhereComesBackWithoutAFling) {
  World world;
  const std::vector<BodyId> limbs = add_ragdoll(world, {});
  world = busy(world);
  Pose pose = *world.pose(limbs.back());
  pose.position.z -= 0.5;
  ASSERT_TRUE(world.set_pose(limbs.back(), pose));
  run(world, 30, weightless);
  EXPECT_LT(widest_gap(world), 1e-4);
  for (const BodyId limb : limbs) EXPECT_LT(length(velocity_of(world, limb)), 0.5);
}

TEST(Limbs, PassThroughNoThinWall) {
  World world;
  add_fixed(world, Box{{0.005, 40, 40}}, {{2, 0, 0}});
  std::vector<BodyId> limbs;
  Random random(1);
  for (int i = 0; i < 4; ++i) {
    for (const BodyId limb : add_ragdoll(world, {{-1, 6.0 * i, 0}, random.rotation()}, {20.0 + 30 * i, 0, 0}))
      limbs.push_back(limb);
  }
  world = busy(world);
  for (int i = 0; i < 30; ++i) {
    run(world, 1, weightless);
    for (const BodyId limb : limbs) ASSERT_LT(position_of(world, limb).x, 2) << i;
    ASSERT_LT(widest_gap(world), 2e-3) << i;
  }
}

TEST(Limbs, StayJoinedWhileSomeAreBuried) {
  for (const bool is_crowd : {false, true}) {
    World world;
    add_fixed(world, *Mesh::create(floor_triangles(40), {.surface_only = true}));
    Random random(2);
    for (int i = 0; i < 10; ++i) {
      const Quat lying = Quat::from_axis_angle(normalized(Vec3{random.uniform(-1, 1), 1, 0}), std::numbers::pi / 2);
      for (const BodyId limb : add_ragdoll(world, {{0, 3.0 * i - 15, -0.04}, lying}, {0, 0, -3}))
        ASSERT_TRUE(world.add_impulse(limb, random.point(5) * world.mass_properties(limb)->mass));
    }
    if (is_crowd) world = busy(world);
    for (int i = 0; i < 30; ++i) {
      run(world, 1);
      ASSERT_LT(widest_gap(world), 1e-3) << is_crowd << ' ' << i;
    }
  }
}

TEST(Limbs, ChangesToJointsTakeEffectAndCanBeRolledBack) {
  World world = busy(tumbling_ragdoll(1, 1));
  run(world, 2, weightless);
  World untouched = world;
  const WorldSnapshot before = world.snapshot();
  const JointId elbow = world.joints()[3];
  ASSERT_TRUE(world.set_motor(elbow, JointMotor{.position = 1}));
  run(world, 10, weightless);
  EXPECT_NEAR(world.joint_reading(elbow)->position, 1, 0.01);
  world.roll_back(before);
  for (World* each : {&world, &untouched}) run(*each, 3, weightless);
  EXPECT_EQ(motion_bits(world), motion_bits(untouched));
}

TEST(Limbs, AWarmStepAllocatesNothing) {
  World world = busy(tumbling_ragdoll(2, 0.1));
  run(world, 5, weightless);
  const std::size_t warm = allocation_count();
  run(world, 5, weightless);
  EXPECT_EQ(allocation_count(), warm);
}

}  // namespace
}  // namespace impinge::testing
