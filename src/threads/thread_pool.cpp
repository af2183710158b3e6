#include "impinge/threads/thread_pool.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

// ThreadSanitizer cannot see how oneTBB hands work over, so it is told. These are null in a program without it.
[[gnu::weak]] void tell_of_release(const void* token) __asm__("__tsan_release");
[[gnu::weak]] void tell_of_acquire(const void* token) __asm__("__tsan_acquire");

namespace impinge {

struct ThreadPool::Arena {
  explicit Arena(int threads) : tasks(threads) {}
  tbb::task_arena tasks;
};

ThreadPool::ThreadPool(std::size_t threads) {
  // oneTBB warns on standard error when asked for more threads than there are cores.
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  arena_ = std::make_unique<Arena>(static_cast<int>(threads == 0 ? cores : std::min(threads, cores)));
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
  if (count <= 1 || concurrency() == 1) return Executor::for_each(count, task);
  const auto run = [&](FunctionRef<void(std::size_t)> body) {
    arena_->tasks.execute([&] { tbb::parallel_for(std::size_t{0}, count, body); });
  };
  if (tell_of_release == nullptr) return run(task);
  char started = 0;
  char finished = 0;
  tell_of_release(&started);
  run([&](std::size_t index) {
    tell_of_acquire(&started);
    task(index);
    tell_of_release(&finished);
  });
  tell_of_acquire(&finished);
}

std::size_t ThreadPool::concurrency() const { return static_cast<std::size_t>(arena_->tasks.max_concurrency()); }

}  // namespace impinge
