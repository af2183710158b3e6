// Random joints under random changes: the world stays sound, and goes the same way after any kind of copy.

#include <hwy/targets.h>

#include "jointed_worlds.h"
#include "support/allocations.h"
#include "support/executors.h"

namespace impinge::testing {
namespace {

template <typename Item>
Item one_among(Random& random, const std::vector<Item>& items) {
  return items[random.bits() % items.size()];
}

JointDef random_joint(Random& random, const World& world, BodyId a, BodyId b) {
  const auto chance = [&] { return random.integer(0, 2) == 0; };
  const Vec3 far = position_of(world, b);
  const Vec3 near = a == BodyId{} ? far + random.point(0.5) : position_of(world, a);
  JointDef def{static_cast<JointType>(random.integer(0, 5)), a, b, lerp(near, far, 0.5), random.direction()};
  if (chance()) def.break_force = random.uniform(200, 20000);
  def.collide = random.integer(0, 8) == 0;
  if (def.type == JointType::fixed) return def;
  if (def.type == JointType::distance) def.anchor_b = far;
  if (def.type == JointType::wheel) def.axis_b = perpendicular(def.axis) + def.axis * random.uniform(-0.2, 0.2);
  const double start = def.anchor_b ? length(far - def.anchor) : 0;
  if (def.type != JointType::ball && (chance() || def.type == JointType::slider || def.type == JointType::wheel))
    def.limits = JointLimits{def.anchor_b ? 0 : random.uniform(-0.5, 0), start + random.uniform(0, 0.5)};
  if (def.type == JointType::ball && chance()) def.cone = random.uniform(0.2, 1.5);
  if (def.cone && chance()) def.twist = JointLimits{-0.4, 0.3};
  if (chance()) def.spring = JointSpring{random.uniform(0, 3000), random.uniform(0, 50), start};
  if (chance()) def.motor = JointMotor{random.uniform(0, 2), std::nullopt, random.uniform(0, 200)};
  if (def.motor && (chance() || def.anchor_b)) def.motor->position = start + random.uniform(0, 0.3);
  return def;
}

BodyId add_random_body(Random& random, World& world) {
  static const std::vector<Shape> shapes = assorted_shapes(0.3);
  return *world.add({.pose = {random.point(1.5) + Vec3{0, 0, 2}, random.rotation()},
                     .shape = one_among(random, shapes),
                     .mass = std::pow(10, random.uniform(0, 2)),
                     .user_data = random.bits()});
}

/// Body 0 is the floor.
void change_at_random(Random& random, World& world) {
  std::vector<BodyId> bodies = world.bodies();
  bodies.erase(bodies.begin());
  const std::vector<JointId> joints = world.joints();
  const int what = bodies.size() < 4 ? 0 : random.integer(0, 11);
  if (what <= 1) return void(add_random_body(random, world));
  const BodyId body = one_among(random, bodies);
  if (what <= 5) {
    const BodyId other = one_among(random, bodies);
    join(world, random_joint(random, world, other == body ? BodyId{} : other, body));
  } else if (what == 6) {
    ASSERT_TRUE(world.remove(body));
  } else if (what == 7) {
    ASSERT_TRUE(world.add_impulse(body, random.point(3) * world.mass_properties(body)->mass));
  } else if (what == 8) {
    ASSERT_TRUE(world.set_awake(body, false));
  } else if (!joints.empty() && what == 9) {
    ASSERT_TRUE(world.remove_joint(one_among(random, joints)));
  } else if (!joints.empty()) {
    const JointId joint = one_among(random, joints);
    JointDef def = *world.joint(joint);
    if (what == 10) def.break_force = 1;
    if (what == 11) def.collide = !def.collide;
    ASSERT_TRUE(world.set_joint(joint, def));
  }
}

World floor_alone() {
  World world;
  add_fixed(world);
  return world;
}

void live(Random random, World& world, int frames, const Executor& executor = {}) {
  for (int frame = 0; frame < frames; ++frame) {
    change_at_random(random, world);
    run(world, 2, {}, executor);
  }
}

void expect_same(const World& world, const World& other) {
  EXPECT_EQ(motion_bits(world), motion_bits(other));
  const WorldState one = world.state();
  const WorldState two = other.state();
  EXPECT_TRUE(one.joints == two.joints && one.free_joints == two.free_joints && one.free_bodies == two.free_bodies);
  EXPECT_TRUE(one.pairs == two.pairs && one.free_records == two.free_records &&
              one.pending_events == two.pending_events);
}

TEST(RandomJoints, TheWorldStaysSoundAsTheyAreAddedRemovedAndBroken) {
  std::size_t breaks = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    World world = floor_alone();
    for (int frame = 0; frame < 70; ++frame) {
      change_at_random(random, world);
      for (int i = 0; i < 3; ++i) {
        const Result<> sound = world.validate();
        ASSERT_TRUE(sound) << seed << ": " << sound.error().message;
        run(world, 1);
        breaks += world.broken_joints().size();
        ASSERT_LT(widest_gap(world), 0.01) << seed << " at " << frame;
        for (const BodyId body : world.bodies())
          ASSERT_LT(length(velocity_of(world, body)), 60) << seed << " at " << frame;
      }
    }
  }
  EXPECT_GT(breaks, 10U);
}

TEST(RandomJoints, ARestoredWorldAndOtherThreadsGiveTheSameBits) {
  for (std::uint64_t seed = 20; seed < 24; ++seed) {
    World world = floor_alone();
    live(Random(seed), world, 50);
    Result<World> restored = World::restore(world.state());
    ASSERT_TRUE(restored) << restored.error().message;
    live(Random(seed + 100), world, 30);
    live(Random(seed + 100), *restored, 30, Backwards{});
    expect_same(world, *restored);
  }
}

World ragdoll_heap(int count) {
  World world = floor_alone();
  Random random(1);
  for (int i = 0; i < count; ++i) {
    const Quat lying = Quat::from_axis_angle({0, 0, 1}, random.uniform(0, 6)) * Quat::from_axis_angle({1, 0, 0}, 1.57);
    add_ragdoll(world, Pose{{0, 0, 0.3 + 0.35 * i}, lying} * Pose{{0, 0, -0.9}});
  }
  return world;
}

TEST(RandomJoints, EveryVectorTargetAndAnyThreadsGiveTheSameBits) {
  const auto outcome = [](const Executor& executor) {
    World world = ragdoll_heap(5);
    live(Random(3), world, 12, executor);
    return motion_bits(world);
  };
  const std::vector<std::uint64_t> expected = outcome({});
  EXPECT_EQ(outcome(OtherThreads(2)), expected);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(outcome({}), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(RandomJoints, ACrowdOfRagdollsHoldsTogetherAndHasTheSameBitsOnEveryTarget) {
  // In a row, each with an arm on the next, so that they soon make one large island.
  World world = floor_alone();
  for (int i = 0; i < 60; ++i)
    add_ragdoll(world, {{1.1 * i, 0, 0.15 + 0.2 * (i % 2)}, Quat::from_axis_angle({1, 0, 0}, 1.57)});
  for (int i = 0; i < 70; ++i) {
    run(world, 1, kept_awake);
    ASSERT_LT(widest_gap(world), 1e-3) << i;
  }
  std::size_t patches = 0;
  for (const PairState& pair : world.state().pairs) patches += pair.patches.size();
  EXPECT_GT(patches, 512U);
  EXPECT_LT(totals_of(world).kinetic, 5);
  ASSERT_TRUE(world.set_velocity(world.bodies()[40], {0, 3, 9}));
  const auto outcome = [&](const Executor& executor) {
    World copy = *World::restore(world.state());
    run(copy, 3, kept_awake, executor);
    EXPECT_LT(widest_gap(copy), 1e-3);
    return motion_bits(copy);
  };
  const std::vector<std::uint64_t> expected = outcome(Backwards{});
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(outcome({}), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(RandomJoints, AWarmFrameAllocatesNothing) {
  World world = ragdoll_heap(3);
  const JointId joint = world.joints()[0];
  ASSERT_TRUE(world.set_motor(joint, JointMotor{.max_force = 0.1}));
  std::size_t seen = 0;
  for (int i = 0; i < 200; ++i) ASSERT_TRUE(step(world, kept_awake, [](ContactEdit&) {}));
  const std::size_t warm = allocation_count();
  for (int i = 0; i < 20; ++i) {
    const bool is_done = step(world, kept_awake, [&](ContactEdit&) { ++seen; }).ok() &&
                         world.set_motor(joint, JointMotor{.speed = 0.01 * i, .max_force = 0.1}).ok() &&
                         world.joint_reading(joint).ok();
    ASSERT_TRUE(is_done);
    world.for_each_contact([&](const TouchingPoint&) { ++seen; });
    for (const BodyId body : world.moved()) seen += world.velocity(body).ok() ? 1 : 0;
  }
  EXPECT_EQ(allocation_count(), warm);
  EXPECT_GT(seen, 1000U);
}

TEST(Snapshots, RollingBackInAnyOrderEqualsACopy) {
  for (std::uint64_t seed = 40; seed < 46; ++seed) {
    Random random(seed);
    World world = floor_alone();
    std::vector<std::pair<WorldSnapshot, World>> saved;
    for (int round = 0; round < 40; ++round) {
      live(Random(random.bits()), world, random.integer(0, 6));
      if (random.integer(0, 1) == 0) change_at_random(random, world);
      if (saved.empty() || random.integer(0, 2) > 0) {
        World copy = world;
        saved.emplace_back(world.snapshot(), std::move(copy));
        continue;
      }
      const auto& [snapshot, then] = saved[random.bits() % saved.size()];
      world.roll_back(snapshot);
      const Result<> sound = world.validate();
      ASSERT_TRUE(sound) << seed << ": " << sound.error().message;
      World copy = then;
      expect_same(world, copy);
      for (World* each : {&world, &copy}) live(Random(seed), *each, 4);
      expect_same(world, copy);
    }
    World other = ragdoll_heap(2);
    run(other, 40);
    other.roll_back(saved.back().first);
    ASSERT_TRUE(other.validate());
    expect_same(other, saved.back().second);
    other.roll_back({});
    EXPECT_TRUE(other.validate() && other.bodies().empty());
  }
}

TEST(Snapshots, TheirCostDoesNotGrowWithWhatStandsStill) {
  const auto allocations_with = [](int still) {
    World world = ragdoll_heap(1);
    for (int i = 0; i < still; ++i) {
      *world.add({.pose = {{10.0 + 2 * i, 0, 0.5}},
                  .shape = cube,
                  .motion = i % 2 == 0 ? BodyMotion::fixed : BodyMotion::dynamic,
                  .awake = false});
    }
    run(world, 3);
    const WorldSnapshot first = world.snapshot();
    run(world, 3);
    const std::size_t before = allocation_count();
    const WorldSnapshot second = world.snapshot();
    world.roll_back(first);
    return allocation_count() - before;
  };
  EXPECT_LT(allocations_with(2000), allocations_with(2) + 10);
}

}  // namespace
}  // namespace impinge::testing
