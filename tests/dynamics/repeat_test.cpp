#include <hwy/targets.h>

#include <thread>

#include "dynamics/worlds.h"
#include "support/allocations.h"
#include "support/executors.h"

namespace impinge::testing {
namespace {

std::vector<std::uint64_t> bits_after(World world, int steps, const Executor& executor = {}) {
  run(world, steps, {}, executor);
  EXPECT_TRUE(world.validate());
  return motion_bits(world);
}

TEST(Repeatable, OnEveryExecutor) {
  // Enough contacts for a colour to be split into tasks.
  World world = heap(12, 4, 4);
  run(world, 40);
  const auto serial = bits_after(world, 3);
  EXPECT_TRUE(bits_after(world, 3, Backwards{}) == serial);
  EXPECT_TRUE(bits_after(world, 3, OtherThreads(2)) == serial);

  const std::thread::id caller = std::this_thread::get_id();
  std::size_t asked = 0;
  world.set_pair_filter([&](BodyId, BodyId) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return ++asked > 0;
  });
  EXPECT_TRUE(bits_after(world, 3, OtherThreads(3)) == bits_after(world, 3));
  EXPECT_GT(asked, 0U);
}

TEST(Repeatable, OnEveryVectorTarget) {
  const World world = heap(3, 4, 8);
  const auto best = bits_after(world, 60);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(bits_after(world, 60) == best) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Repeatable, ThroughSavingAtEveryStep) {
  World straight = heap(2, 4, 8);
  World saved = straight;
  for (int i = 0; i < 200; ++i) {
    for (World* world : {&straight, &saved}) {
      ASSERT_TRUE(i != 150 || world->remove(world->body_at(5)));
      run(*world, 1, {.sleep_speed = 0.5});
    }
    saved = *World::restore(saved.state());
    ASSERT_TRUE(motion_bits(saved) == motion_bits(straight)) << "step " << i;
  }
}

TEST(WarmStep, AllocatesNothing) {
  World world = heap(4, 4, 8);
  const StepSettings awake{.sleep_speed = 0};
  run(world, 200, awake);
  const std::size_t before = allocation_count();
  run(world, 60, awake);
  run(world, 20, awake, Backwards{});
  EXPECT_EQ(allocation_count(), before);
  EXPECT_EQ(world.counts().awake, 64U);
  EXPECT_GE(world.pairs().size(), 256U) << "or there was no crew";
}

TEST(WarmStep, AllocatesNothingToSweepSleepOrWake) {
  World world;
  add_fixed(world, *Mesh::create(floor_triangles(4)));
  const BodyId low = *world.add({.pose = {{0.2, 0.1, 0.5}}, .shape = cube});
  const BodyId high = *world.add({.pose = {{0.2, 0.1, 1.5}}, .shape = cube});
  std::size_t allocations = 0;
  for (int round = 0; round < 3; ++round) {
    const std::size_t before = allocation_count();
    ASSERT_TRUE(world.set_pose(low, {{0.2, 0.1, 0.5}}) && world.set_pose(high, {{0.2, 0.1, 1.5}}));
    ASSERT_TRUE(world.set_velocity(low, {0, 0, 10}));
    run(world, 400);
    ASSERT_EQ(world.counts().awake, 0U);
    allocations = allocation_count() - before;
  }
  EXPECT_EQ(allocations, 0U);
}

}  // namespace
}  // namespace impinge::testing
