#include "dynamics/solver/crew.h"

#include <gtest/gtest.h>

#include <atomic>
#include <new>
#include <utility>

#include "support/executors.h"

namespace impinge::testing {

using namespace detail;

namespace {

// The counts are plain numbers, so that ThreadSanitizer sees any loop that overlaps the next.
void expect_each_task_once(const Executor& crew) {
  std::vector<std::size_t> runs(40);
  for (std::size_t loop = 0; loop < 2000; ++loop) {
    const std::size_t count = loop % runs.size();
    crew.for_each(count, [&](std::size_t index) { ++runs[index]; });
    for (std::size_t i = 0; i < runs.size(); ++i) ASSERT_EQ(std::exchange(runs[i], 0), i < count ? 1U : 0U);
  }
}

TEST(Crew, RunsEachTaskOnceWhoeverArrives) {
  const Backwards one_after_another;
  const OtherThreads together(3);
  for (const Executor* executor : std::initializer_list<const Executor*>{&one_after_another, &together}) {
    int calls = 0;
    with_crew(*executor, 100, [&](const Executor& crew) {
      ++calls;
      EXPECT_EQ(crew.concurrency(), 3U);
      expect_each_task_once(crew);
    });
    EXPECT_EQ(calls, 1);
  }
}

TEST(Crew, PassesOnALackOfMemoryFromAnyThread) {
  for (const std::size_t failing : {0U, 1U}) {
    std::atomic<int> started = 0;
    const auto task = [&](std::size_t index) {
      // This ends only if the two tasks have a thread each.
      for (++started; started < 2;) std::this_thread::yield();
      if (index == failing) throw std::bad_alloc();
    };
    EXPECT_THROW(with_crew(OtherThreads(2), 2, [&](const Executor& crew) { crew.for_each(2, task); }), std::bad_alloc);
  }
}

}  // namespace
}  // namespace impinge::testing
