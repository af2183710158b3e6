// Each type of joint and each of its settings, against mechanics.

#include <numbers>

#include "jointed_worlds.h"

namespace impinge::testing {
namespace {

using enum JointType;

TEST(Joints, APendulumKeepsItsEnergyForAMinute) {
  for (const JointType type : {hinge, ball, distance}) {
    World world;
    const BodyId bob = add_box(world, {1, 0, 0}, {0.3, 0.02, 0.05});
    JointDef def{.type = type, .b = bob, .axis = {0, 1, 0}};
    if (type == distance) def.anchor_b = Vec3{1, 0, 0};
    join(world, def);
    const double whole = world.mass_properties(bob)->mass * gravity;
    for (int second = 0; second < 60; ++second) {
      run(world, 60);
      ASSERT_NEAR(totals_of(world).energy(), 0, 0.01 * whole) << int(type) << " at " << second;
    }
    EXPECT_LT(widest_gap(world), 1e-5);
  }
}

TEST(Joints, ATinyPendulumAndAFastFlywheelKeepTheirEnergy) {
  World world;
  const BodyId bob = add_box(world, {0.002, 0, 0}, {0.002, 0.0004, 0.0004}, 1);
  join(world, {.type = hinge, .b = bob, .axis = {0, 1, 0}});
  run(world, 600);
  EXPECT_NEAR(totals_of(world).energy(), 0, 0.02 * gravity * 0.002);

  const BodyId wheel = add_box(world, {0.1, 0, 5}, {0.3, 0.1, 0.02});
  const JointId shaft = join(world, {.type = hinge, .b = wheel, .anchor = {0, 0, 5}});
  ASSERT_TRUE(world.set_velocity(wheel, {0, 15, 0}, {0, 0, 150}));
  run(world, 600);
  EXPECT_NEAR(world.joint_reading(shaft)->speed, 150, 0.01);
  EXPECT_NEAR(world.joint_reading(shaft)->position, 1500, 10);
}

TEST(Joints, AMotorOfAnyForcePressesACrateButNotThroughTheGround) {
  for (const double force : {1e3, 1e5, 1e30}) {
    World world;
    add_fixed(world);
    const BodyId crate = add_box(world, {0, 0, 0.2}, {0.2, 0.2, 0.2}, 5);
    const BodyId ram = add_box(world, {0, 0, 0.6}, {0.3, 0.3, 0.1}, 5);
    join(world, {.type = slider, .b = ram, .motor = JointMotor{.speed = -0.5, .max_force = force}});
    run(world, 120);
    EXPECT_NEAR(position_of(world, crate).z, 0.2, 0.003) << force;
    EXPECT_NEAR(position_of(world, ram).z, 0.5, 0.006) << force;
  }
}

TEST(Joints, ARingOfBeadsThatMeetAllAtOnceNeitherHangsInTheAirNorGainsEnergy) {
  World world;
  const BodyId hub = *world.add({.shape = Box{{0.2, 0.2, 0.2}}, .angular_velocity = {0, 0, 3}});
  join(world, {.type = ball, .b = hub, .anchor = {0, 0, 0.2}});
  for (int i = 0; i < 40; ++i) {
    const Vec3 out = rotate(Quat::from_axis_angle({0, 0, 1}, i * 0.157), {1, 0, 0});
    const BodyId bead = *world.add({.pose = {out * 2}, .shape = Sphere{0.03}, .mass = 0.1});
    join(world, {.type = distance,
                 .a = hub,
                 .b = bead,
                 .anchor = out * 0.2,
                 .anchor_b = out * 2,
                 .limits = JointLimits{0, 1.8}});
  }
  const double energy = totals_of(world).energy();
  for (int i = 0; i < 90; ++i) {
    run(world, 1);
    ASSERT_LT(totals_of(world).energy(), energy + 0.03 * 4 * gravity * 1.8) << i;
  }
  EXPECT_LT(totals_of(world).energy(), energy - 0.2 * 4 * gravity * 1.8);
}

TEST(Joints, ATumblingPairKeepsItsEnergyAndBothMomenta) {
  for (const JointType type : {fixed, hinge, ball, slider}) {
    World world;
    const BodyId a = add_box(world, {0, 0, 0}, {0.3, 0.1, 0.2});
    const BodyId b = add_box(world, {0.7, 0.1, 0}, {0.3, 0.05, 0.1});
    JointDef def{.type = type, .a = a, .b = b, .anchor = {0.35, 0, 0}, .axis = {1, 2, 3}};
    if (type == slider) def.spring = JointSpring{.stiffness = 3000};
    const JointId joint = join(world, def);
    const auto energy = [&] {
      const double travel = type == slider ? world.joint_reading(joint)->position : 0;
      return totals_of(world).kinetic + 3000 * travel * travel / 2;
    };
    ASSERT_TRUE(world.set_velocity(a, {1, 0, 0}, {3, 5, 4}));
    run(world, 1, weightless);
    const Totals before = totals_of(world);
    const double energy_before = energy();
    run(world, 600, weightless);
    const Totals after = totals_of(world);
    EXPECT_NEAR(energy(), energy_before, 0.02 * energy_before) << int(type);
    EXPECT_LT(length(after.momentum - before.momentum), 1e-8) << int(type);
    EXPECT_LT(length(after.angular_momentum - before.angular_momentum), 0.01 * length(before.angular_momentum))
        << int(type);
  }
}

TEST(Joints, AChainHoldsAThousandTimesALinksMass) {
  World world;
  const std::vector<BodyId> links = add_chain(world, 20, {1, 0, 0}, 1000);
  double highest = -4;
  for (int i = 0; i < 150; ++i) {
    run(world, 1);
    ASSERT_LT(widest_gap(world), 1e-3) << i;
    ASSERT_LT(totals_of(world).energy(), 0.01 * 1000 * gravity * 4);
    if (position_of(world, links.back()).x < 0) highest = std::max(highest, position_of(world, links.back()).z);
  }
  EXPECT_GT(highest, -0.4);
}

TEST(Joints, AChainThatSnapsTautNeitherStretchesNorBlowsUp) {
  for (const bool of_ropes : {false, true}) {
    World world;
    BodyId last;
    if (!of_ropes) last = add_chain(world, 12, {1, 0, 0}, 1000).back();
    for (int i = 1; of_ropes && i <= 12; ++i) {
      const BodyId bead = *world.add({.pose = {{0.2 * i, 0, 0}}, .shape = Sphere{0.03}, .mass = i == 12 ? 1000 : 1});
      join(world,
           {.type = distance, .a = last, .b = bead, .anchor = {0.2 * (i - 1), 0, 0}, .anchor_b = Vec3{0.2 * i, 0, 0}});
      last = bead;
    }
    ASSERT_TRUE(world.set_velocity(last, {-3, 0.2, 1}));
    const double energy = totals_of(world).energy();
    for (int i = 0; i < 150; ++i) {
      run(world, 1);
      ASSERT_LT(widest_gap(world), 2e-3) << of_ropes << " at " << i;
      ASSERT_LT(totals_of(world).energy(), energy + 0.02 * 1000 * gravity * 2.4) << of_ropes << " at " << i;
    }
  }
}

TEST(Joints, ADoorOnTwoHingesSharesItsWeightAndSwingsFreely) {
  World world;
  const BodyId door = add_box(world, {0.5, 0, 1}, {0.5, 0.02, 1}, 30);
  const JointId low = join(world, {.type = hinge, .b = door, .anchor = {0, 0, 0.3}});
  const JointId high = join(world, {.type = hinge, .b = door, .anchor = {0, 0, 1.7}});
  ASSERT_TRUE(world.set_velocity(door, {0, 1, 0}, {0, 0, 2}));
  run(world, 300);
  EXPECT_NEAR(world.joint_reading(low)->position, 10, 0.02);
  EXPECT_NEAR(world.joint_reading(low)->force.z + world.joint_reading(high)->force.z, 30 * gravity, 1);
  EXPECT_LT(length(world.joint_reading(high)->force), 30 * gravity);
  EXPECT_LT(widest_gap(world), 1e-5);
}

TEST(Joints, AFreeLoopWithRedundantHingesHolds) {
  World world;
  const Vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  std::vector<BodyId> bars;
  for (std::size_t i = 0; i < 4; ++i) {
    const Vec3 side = corners[(i + 1) % 4] - corners[i];
    bars.push_back(add_box(world, corners[i] + side / 2, abs(side) * 0.4 + Vec3{0.02, 0.02, 0.02}, i == 0 ? 200 : 1));
  }
  for (std::size_t i = 0; i < 4; ++i) {
    join(world,
         {.type = hinge, .a = bars[(i + 3) % 4], .b = bars[i], .anchor = corners[i], .limits = JointLimits{-1, 1}});
  }
  ASSERT_TRUE(world.set_velocity(bars[0], {}, {2, 1, 3}));
  run(world, 1, weightless);
  const double energy = totals_of(world).kinetic;
  for (int i = 0; i < 300; ++i) {
    run(world, 1, weightless);
    ASSERT_LT(widest_gap(world), 1e-4) << i;
    ASSERT_LT(totals_of(world).kinetic, 1.01 * energy);
  }
  EXPECT_GT(totals_of(world).kinetic, 0.5 * energy);
}

TEST(Joints, ABridgeThatIsLaidStraightBearsALoadAndSleeps) {
  World world;
  BodyId last;
  for (int i = 0; i < 20; ++i) {
    const BodyId plank = add_box(world, {0.25 + 0.5 * i, 0, 0}, {0.24, 0.6, 0.03}, 5);
    join(world, {.type = hinge, .a = last, .b = plank, .anchor = {0.5 * i, 0, 0}, .axis = {0, 1, 0}});
    last = plank;
  }
  join(world, {.type = hinge, .b = last, .anchor = {10, 0, 0}, .axis = {0, 1, 0}});
  const BodyId crate = add_box(world, {5.1, 0, 1}, {0.4, 0.4, 0.4}, 200);
  for (int i = 0; i < 400; ++i) {
    run(world, 1);
    ASSERT_LT(widest_gap(world), 1e-3) << i;
  }
  EXPECT_NEAR(position_of(world, crate).z, 0.43, 0.1);
  EXPECT_EQ(world.counts().awake, 0U);
}

TEST(Joints, AnUndampedSpringKeepsItsPeriodAndItsSwing) {
  World world;
  const BodyId weight = add_box(world, {}, {0.1, 0.1, 0.1}, 2);
  const double rate = 2 * std::numbers::pi;
  const JointId rail = join(world, {.type = slider, .b = weight, .spring = JointSpring{2 * rate * rate, 0, 0.3}});
  run(world, 630, weightless);
  EXPECT_NEAR(world.joint_reading(rail)->position, 0.6, 0.002);
}

TEST(Joints, AVeryStiffSpringIsStable) {
  World world;
  const BodyId weight = add_box(world, {}, {0.1, 0.1, 0.1}, 0.01);
  const JointId rail = join(world, {.type = slider, .b = weight, .spring = JointSpring{1e9, 10}});
  run(world, 120, kept_awake);
  EXPECT_NEAR(world.joint_reading(rail)->position, 0, 1e-6);
}

TEST(Joints, PositionMotorsBringAHeavyArmThereWithNoOvershoot) {
  World world;
  std::vector<JointId> joints;
  BodyId last;
  for (const double mass : {0.05, 20.0, 0.05, 10.0}) {
    const double x = 0.4 * static_cast<double>(joints.size());
    const BodyId link = add_box(world, {x + 0.2, 0, 0}, {0.19, 0.03, 0.03}, mass);
    joints.push_back(join(world, {.type = hinge,
                                  .a = last,
                                  .b = link,
                                  .anchor = {x, 0, 0},
                                  .axis = {0, 1, 0},
                                  .limits = JointLimits{-2, 2},
                                  .motor = JointMotor{.position = -0.4, .max_force = 900}}));
    last = link;
  }
  for (int i = 0; i < 180; ++i) {
    run(world, 1);
    ASSERT_GT(world.joint_reading(joints[0])->position, -0.41) << i;
  }
  for (const JointId joint : joints) EXPECT_NEAR(world.joint_reading(joint)->position, -0.4, 1e-4);
  EXPECT_EQ(world.counts().awake, 0U);

  ASSERT_TRUE(world.set_motor(joints[0], JointMotor{.speed = 0.5, .position = 5}));
  run(world, 60);
  EXPECT_NEAR(world.joint_reading(joints[0])->position, 0.1, 1e-3);
  run(world, 300);
  EXPECT_NEAR(world.joint_reading(joints[0])->position, 2, 1e-4);
}

TEST(Joints, APositionMotorFollowsAMovingGoalEvenly) {
  World world;
  const BodyId slide = add_box(world, {}, {0.1, 0.1, 0.1}, 1);
  const JointId rail = join(world, {.type = slider, .b = slide});
  for (int i = 1; i <= 30; ++i) {
    ASSERT_TRUE(world.set_motor(rail, JointMotor{.position = 0.2 * i / 60, .max_force = 200}));
    run(world, 1);
    ASSERT_NEAR(world.joint_reading(rail)->position, 0.2 * i / 60, 1e-9);
    ASSERT_NEAR(world.joint_reading(rail)->speed, 0.2, 1e-6);
  }
}

TEST(Joints, ASlowMotorNeverSleeps) {
  World world;
  const BodyId hand = add_box(world, {0.1, 0, 0}, {0.1, 0.01, 0.01});
  const JointId clock = join(world, {.type = hinge, .b = hand, .motor = JointMotor{.speed = 0.001}});
  run(world, 600);
  EXPECT_NEAR(world.joint_reading(clock)->position, 0.01, 1e-6);
}

TEST(Joints, ABrakeHoldsBelowItsForceAndSlipsAbove) {
  for (const double share : {0.5, 2.0}) {
    World world;
    const BodyId weight = add_box(world, {}, {0.1, 0.1, 0.1}, 3);
    const JointId rail =
        join(world, {.type = slider, .b = weight, .motor = JointMotor{.max_force = share * 3 * gravity}});
    run(world, 60);
    EXPECT_NEAR(world.joint_reading(rail)->speed, std::min(share - 1, 0.0) * gravity, 1e-6);
    EXPECT_NEAR(world.joint_reading(rail)->force.z, std::min(share, 1.0) * 3 * gravity, 1e-6);
  }
}

TEST(Joints, ABallKeepsToItsConeAndTwist) {
  Random random(5);
  for (int trial = 0; trial < 10; ++trial) {
    World world;
    const BodyId limb = add_box(world, {0.3, 0, 0}, {0.3, 0.05, 0.05});
    const JointId joint =
        join(world, {.type = ball, .b = limb, .axis = {1, 0, 0}, .cone = 0.8, .twist = JointLimits{-0.2, 0.5}});
    ASSERT_TRUE(world.set_velocity(limb, random.point(4), random.point(20)));
    for (int i = 0; i < 90; ++i) {
      run(world, 1);
      const JointReading reading = *world.joint_reading(joint);
      ASSERT_LT(reading.swing, 0.81);
      ASSERT_NEAR(reading.position, 0.15, 0.36);
    }
  }
}

TEST(Joints, ABallsMotorAndSpringReachTheirAim) {
  for (const bool has_motor : {false, true}) {
    World world;
    const BodyId limb = add_box(world, {0, 0, 0.3}, {0.05, 0.05, 0.3});
    JointDef def{.type = ball, .b = limb, .aim = {0, 0.7, 0}};
    if (has_motor) def.motor = JointMotor{.position = 0.4, .max_force = 50};
    if (!has_motor) def.spring = JointSpring{50, 8, 0.4};
    join(world, def);
    run(world, 240, weightless);
    const Quat wanted = Quat::from_axis_angle({0, 1, 0}, 0.7) * Quat::from_axis_angle({0, 0, 1}, 0.4);
    EXPECT_NEAR(std::abs(dot(world.pose(limb)->rotation, wanted)), 1, 1e-8);
  }
}

TEST(Joints, ACarSettlesOnItsSpringsDrivesAndSteers) {
  World world;
  add_fixed(world, HalfSpace{}, {}, 1);
  const BodyId chassis = add_box(world, {0, 0, 0.7}, {2, 0.8, 0.25}, 1200);
  std::vector<JointId> wheels;
  for (const Vec3& hub : {Vec3{1.4, 0.9, 0.35}, Vec3{1.4, -0.9, 0.35}, Vec3{-1.4, 0.9, 0.35}, Vec3{-1.4, -0.9, 0.35}}) {
    const BodyId tyre = *world.add({.pose = {hub}, .shape = Sphere{0.35}, .mass = 20, .friction = 1});
    wheels.push_back(join(world, {.type = wheel,
                                  .a = chassis,
                                  .b = tyre,
                                  .anchor = hub,
                                  .axis_b = Vec3{0, 1, 0},
                                  .limits = JointLimits{-0.2, 0.2},
                                  .spring = JointSpring{40000, 4000}}));
  }
  run(world, 180);
  EXPECT_NEAR(world.joint_reading(wheels[0])->travel, 300 * gravity / 40000, 1e-3);
  EXPECT_NEAR(position_of(world, world.joint(wheels[0])->b).z, 0.35, 2e-3);
  for (const JointId joint : wheels) ASSERT_TRUE(world.set_motor(joint, JointMotor{.speed = 10, .max_force = 400}));
  run(world, 240);
  EXPECT_NEAR(velocity_of(world, chassis).x, 3.5, 0.02);
  EXPECT_NEAR(position_of(world, chassis).y, 0, 0.02);
  EXPECT_NEAR(world.joint_reading(wheels[2])->position * 0.35, position_of(world, chassis).x, 0.1);
  for (const JointId joint : {wheels[0], wheels[1]}) {
    JointDef def = *world.joint(joint);
    def.steering = JointMotor{.speed = 1, .position = 0.2};
    ASSERT_TRUE(world.set_joint(joint, def));
  }
  for (const JointId joint : wheels) ASSERT_TRUE(world.set_motor(joint, std::nullopt));
  run(world, 120);
  EXPECT_NEAR(world.joint_reading(wheels[0])->steer, 0.2, 1e-3);
  const BodyVelocity motion = *world.velocity(chassis);
  EXPECT_NEAR(motion.angular.z / length(motion.linear), std::tan(0.2) / 2.8, 0.01);
}

TEST(Joints, TheWeakestBreaksAndTheHitGoesOn) {
  World world;
  const BodyId post = add_box(world, {}, {0.1, 0.1, 0.1}, 1);
  const BodyId sign = add_box(world, {0.15, 0, 0}, {0.1, 0.1, 0.1}, 1);
  const JointId strong = join(world, {.b = post, .break_force = 200});
  const JointId weak = join(world, {.a = post, .b = sign, .anchor = {0.15, 0, 0}, .break_force = 100, .user_data = 7});
  run(world, 5, weightless);
  EXPECT_TRUE(world.contacts().empty());
  ASSERT_TRUE(world.set_velocity(sign, {10, 0, 0}));
  run(world, 1, weightless);
  ASSERT_EQ(world.broken_joints().size(), 1U);
  EXPECT_EQ(world.broken_joints()[0].joint, weak);
  EXPECT_EQ(world.broken_joints()[0].user_data, 7U);
  EXPECT_NEAR(world.broken_joints()[0].force.x, -600, 1e-6);
  EXPECT_NEAR(velocity_of(world, sign).x, 10, 1e-9);
  run(world, 1, weightless);
  EXPECT_TRUE(world.broken_joints().empty());
  EXPECT_TRUE(world.joint(weak)->broken);
  EXPECT_FALSE(world.joint(strong)->broken);
}

TEST(Joints, ALeverBreaksByItsTorque) {
  for (const double share : {0.9, 1.1}) {
    World world;
    const BodyId arm = add_box(world, {1, 0, 0}, {1, 0.05, 0.05}, 10);
    const JointId weld = join(world, {.b = arm, .break_torque = share * 10 * gravity});
    run(world, 10);
    EXPECT_EQ(world.joint_reading(weld)->broken, share < 1);
    EXPECT_NEAR(world.joint_reading(weld)->torque.y, share < 1 ? 0 : -10 * gravity, 1e-6);
  }
}

TEST(Joints, TheySleepAndWakeWithTheirBodies) {
  World world;
  const BodyId crane = *world.add({.pose = {{0, 0, 2}}, .shape = Sphere{0.1}, .motion = BodyMotion::kinematic});
  const BodyId hook = add_box(world, {0, 0, 1}, {0.1, 0.1, 0.1});
  const BodyId load = add_box(world, {}, {0.2, 0.2, 0.2});
  join(world, {.type = distance, .a = hook, .b = crane, .anchor = {0, 0, 1}, .anchor_b = Vec3{0, 0, 2}});
  const JointId sling = join(world, {.type = ball, .a = hook, .b = load, .anchor = {0, 0, 0.5}});
  run(world, 60);
  EXPECT_EQ(world.counts().awake, 0U);
  ASSERT_TRUE(world.set_velocity(crane, {0, 0, 1}));
  run(world, 60);
  EXPECT_NEAR(position_of(world, load).z, 1, 1e-4);
  ASSERT_TRUE(world.set_velocity(crane, {}));
  run(world, 120);
  EXPECT_EQ(world.counts().awake, 0U);
  ASSERT_TRUE(world.remove(hook));
  EXPECT_FALSE(world.contains_joint(sling));
  EXPECT_EQ(world.counts().joints, 0U);
  run(world, 30);
  EXPECT_LT(position_of(world, load).z, 0);
  EXPECT_TRUE(world.validate());
}

TEST(Joints, ABodyThatIsPutElsewhereIsDrawnBackAndNotFlung) {
  World world;
  const std::vector<BodyId> links = add_chain(world, 4, {0, 0, -1}, 1);
  ASSERT_TRUE(world.set_pose(links[2], {{1, 1, 0}, Quat::from_axis_angle({1, 1, 0}, 2.5)}));
  for (int i = 0; i < 60; ++i) {
    run(world, 1);
    for (const BodyId link : links) ASSERT_LT(length(velocity_of(world, link)), 8) << i;
  }
  EXPECT_LT(widest_gap(world), 1e-3);
}

TEST(Joints, ARagdollThatIsShotAtAWallStaysWholeAndOnItsSide) {
  Random random(2);
  for (const double speed : {5.0, 20.0, 100.0}) {
    World world;
    add_fixed(world);
    add_fixed(world, Box{{0.01, 50, 50}}, {{3, 0, 0}});
    const std::vector<BodyId> limbs = add_ragdoll(world, {{0, 0, 2.2}, random.rotation()}, {speed, 0, 0});
    const double energy = totals_of(world).energy();
    for (int i = 0; i < 120; ++i) {
      run(world, 1);
      ASSERT_LT(widest_gap(world), 2e-3) << speed << " at " << i;
      ASSERT_LT(totals_of(world).energy(), 1.02 * energy) << speed << " at " << i;
      for (const BodyId limb : limbs) ASSERT_LT(position_of(world, limb).x, 3) << speed << " at " << i;
    }
  }
}

TEST(Joints, ABallBouncesOffALightPlateThatIsWeldedToTheWorld) {
  World world;
  const BodyId plate = add_box(world, {}, {0.05, 0.5, 0.5}, 0.1);
  join(world, {.b = plate});
  const BodyId shot =
      *world.add({.pose = {{-1, 0, 0}}, .shape = Sphere{0.1}, .velocity = {4, 0, 0}, .mass = 1, .restitution = 0.8});
  run(world, 30, weightless);
  EXPECT_NEAR(velocity_of(world, shot).x, -3.2, 0.05);
}

TEST(Joints, AnElasticRodOnAHingeReboundsToItsHeight) {
  World world;
  add_fixed(world, Box{{0.1, 1, 0.05}}, {{-0.12, 0, -0.97}});
  const BodyId rod = *world.add({.pose = {{0.5, 0, 0}}, .shape = Box{{0.5, 0.02, 0.02}}, .restitution = 1});
  const JointId pivot = join(world, {.type = hinge, .b = rod, .axis = {0, 1, 0}});
  run(world, 40);
  double least = 2;
  for (int i = 0; i < 30; ++i) {
    run(world, 1);
    least = std::min(least, world.joint_reading(pivot)->position);
  }
  EXPECT_NEAR(least, 0, 0.03);
}

TEST(Joints, BadOnesAreRefusedWithTheirCauseAndChangeNothing) {
  World world;
  const BodyId floor = add_fixed(world);
  const BodyId body = add_box(world, {0, 0, 1}, {0.1, 0.1, 0.1});
  const BodyId stale = add_box(world, {0, 0, 3}, {0.1, 0.1, 0.1});
  ASSERT_TRUE(world.remove(stale));
  const std::pair<JointDef, const char*> cases[] = {
      {{.a = stale, .b = body}, "a: body 2 (generation 0) was removed"},
      {{.a = body}, "b: the handle names no body"},
      {{.a = body, .b = body}, "itself"},
      {{.b = floor}, "neither of its bodies can move"},
      {{.type = hinge, .b = body, .axis = {}}, "axis: must not be zero"},
      {{.type = hinge, .b = body, .anchor = {NAN, 0, 0}}, "anchor"},
      {{.type = hinge, .b = body, .limits = JointLimits{1, 0}}, "limits: the lower is above the upper"},
      {{.type = hinge, .b = body, .cone = 1}, "cone: a hinge joint does not take it"},
      {{.type = ball, .b = body, .cone = 45}, "radians"},
      {{.type = ball, .b = body, .twist = JointLimits{-30, 30}}, "twist"},
      {{.type = slider, .b = body, .motor = JointMotor{.max_force = -1}}, "motor: max_force"},
      {{.type = slider, .b = body, .spring = JointSpring{-1}}, "spring: stiffness"},
      {{.type = distance, .b = body}, "anchor_b"},
      {{.type = distance, .b = body, .anchor_b = Vec3{}}, "coincide"},
      {{.type = wheel, .b = body, .axis_b = Vec3{0, 0, 2}}, "along its suspension"},
      {{.b = body, .break_force = 0}, "break_force"},
  };
  for (const auto& [def, cause] : cases) {
    const Result<JointId> id = world.add_joint(def);
    ASSERT_FALSE(id) << cause;
    EXPECT_NE(id.error().message.find(cause), std::string::npos) << id.error().message;
  }
  EXPECT_TRUE(world.state().joints.empty() && world.state().free_joints.empty());

  const JointId first = join(world, {.type = hinge, .b = body});
  const JointDef before = *world.joint(first);
  EXPECT_FALSE(world.set_joint(first, {.type = ball, .b = body}));
  EXPECT_FALSE(world.set_motor(first, JointMotor{.speed = NAN}));
  EXPECT_EQ(*world.joint(first), before);
  ASSERT_TRUE(world.remove_joint(first));
  EXPECT_EQ(join(world, {.b = body}).index, first.index);
  EXPECT_FALSE(world.joint_reading(first));
  EXPECT_FALSE(world.remove_joint(first));
}

TEST(Joints, HingesBetweenBodiesThatAreLockedInAPlaneTurnFreely) {
  const auto end_of_chain = [](JointType type) {
    World world;
    BodyId last;
    for (const double x : {0.0, 1.0, 2.0}) {
      const BodyId link = *world.add(
          {.pose = {{x + 0.5, 0, 0}}, .shape = Box{{0.3, 0.2, 0.25}}, .lock = {.y = true, .rx = true, .rz = true}});
      join(world, {.type = type, .a = last, .b = link, .anchor = {x, 0, 0}, .axis = {0, 1, 0}});
      last = link;
    }
    run(world, 40);
    return position_of(world, last);
  };
  EXPECT_LT(length(end_of_chain(hinge) - end_of_chain(ball)), 1e-3);
}

TEST(Joints, ALimitThatLocksKeepOutOfReachFlingsNothing) {
  Random random(1);
  for (int i = 0; i < 30; ++i) {
    World world;
    const BodyId body = *world.add({.shape = Box{{0.3, 0.2, 0.25}}, .lock = {.z = true, .rz = true}});
    JointDef joint{.type = ball, .b = body, .anchor = random.point(1)};
    joint.axis_b = random.direction();
    joint.cone = 0.5;
    joint.twist = JointLimits{-1, 1};
    join(world, joint);
    run(world, 30);
    EXPECT_LT(length(position_of(world, body)), 4) << i;
  }
}

TEST(Joints, AWeldHoldsABodyWithALockedAxis) {
  World world;
  const BodyId body = *world.add({.shape = Box{{0.3, 0.2, 0.25}}, .lock = {.y = true, .rx = true}});
  join(world, {.b = body, .anchor = {-0.5, 0.4, 1.2}});
  run(world, 20);
  EXPECT_LT(length(position_of(world, body)), 1e-3);
}

}  // namespace
}  // namespace impinge::testing
