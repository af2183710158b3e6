#include "impinge/threads/thread_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <vector>

#include "dynamics/worlds.h"

namespace impinge::testing {
namespace {

TEST(ThreadPool, RunsEachTaskOnce) {
  std::vector<std::atomic<int>> runs(1000);
  ThreadPool(2).for_each(runs.size(), [&](std::size_t index) { ++runs[index]; });
  for (const auto& count : runs) EXPECT_EQ(count, 1);
}

TEST(ThreadPool, ChangesNoBitOfAStep) {
  World serial = heap(9, 4, 4);
  World pooled = serial;
  run(serial, 8);
  run(pooled, 8, {}, ThreadPool(2));
  EXPECT_TRUE(motion_bits(serial) == motion_bits(pooled));
}

}  // namespace
}  // namespace impinge::testing
