#include "dynamics/solver/crew.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <exception>
#include <optional>
#include <thread>

namespace impinge::detail {
namespace {

constexpr std::size_t largest_crew = 64;

/// Processors fetch cache lines in pairs, so what different threads write lies this far apart.
constexpr std::size_t private_bytes = 128;

/// Some tens of microseconds. After that, the thread that is waited for may need this very core.
constexpr int spins_before_yielding = 2000;

template <typename Condition>
void spin_until(Condition holds) {
  for (int spins = 0; spins < spins_before_yielding; ++spins) {
    if (holds()) return;
    hwy::Pause();
  }
  while (!holds()) std::this_thread::yield();
}

/// The tasks of a loop that fall to one thread. It takes them from the front, and others help from the back.
class alignas(private_bytes) TaskShare {
 public:
  void deal(std::size_t first, std::size_t end) {
    left_.store(std::uint64_t{end} << 32 | first, std::memory_order_release);
  }

  bool empty() const {
    const std::uint64_t left = left_.load(std::memory_order_relaxed);
    return first_of(left) == end_of(left);
  }

  std::optional<std::size_t> take(bool from_front) {
    for (std::uint64_t left = left_.load(std::memory_order_relaxed); first_of(left) != end_of(left);) {
      const std::uint64_t rest = from_front ? left + 1 : left - (std::uint64_t{1} << 32);
      if (left_.compare_exchange_weak(left, rest, std::memory_order_acquire, std::memory_order_relaxed)) {
        return from_front ? first_of(left) : end_of(rest);
      }
    }
    return std::nullopt;
  }

 private:
  static std::size_t first_of(std::uint64_t left) { return left & 0xffffffff; }
  static std::size_t end_of(std::uint64_t left) { return left >> 32; }

  std::atomic<std::uint64_t> left_ = 0;
};

/// The first thread to arrive leads: it runs the work, and deals out each loop. The others wait for their shares.
class Crew final : public Executor {
 public:
  explicit Crew(std::size_t size) : size_(size) {}

  void join(FunctionRef<void(const Executor&)> work) {
    const std::size_t member = arrivals_.fetch_add(1, std::memory_order_relaxed);
    if (member == 0) {
      keep_failure([&] { work(*this); });
      return dismissed_.store(true, std::memory_order_relaxed);
    }
    while (!dismissed_.load(std::memory_order_relaxed)) {
      run_tasks(member);
      spin_until([&] { return !shares_[member].empty() || dismissed_.load(std::memory_order_relaxed); });
    }
  }

  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const override {
    task_ = &task;
    unfinished_.store(count, std::memory_order_relaxed);
    for (std::size_t member = size_; member-- > 0;) {
      shares_[member].deal(count * member / size_, count * (member + 1) / size_);
    }
    run_tasks(0);
    spin_until([&] { return unfinished_.load(std::memory_order_acquire) == 0; });
    pass_on_failure();
  }

  std::size_t concurrency() const override { return size_; }

  void pass_on_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // Memory can run out in a task. That must reach the caller, and leave no thread spinning.
  template <typename Action>
  void keep_failure(Action action) const {
#if __cpp_exceptions
    try {
      action();
    } catch (...) {
      if (!failed_.exchange(true, std::memory_order_relaxed)) failure_ = std::current_exception();
    }
#else
    action();  // Many games are built without exceptions.
#endif
  }

  // `task_` is read only once a task is taken, as the leader cannot leave a loop with one unfinished.
  void run_tasks(std::size_t member) const {
    std::size_t done = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      TaskShare& share = shares_[(member + i) % size_];
      for (; const std::optional<std::size_t> index = share.take(i == 0); ++done) {
        keep_failure([&] { (*task_)(*index); });
      }
    }
    if (done > 0) unfinished_.fetch_sub(done, std::memory_order_release);
  }

  std::size_t size_;
  std::atomic<std::size_t> arrivals_ = 0;
  std::atomic<bool> dismissed_ = false;
  mutable std::atomic<bool> failed_ = false;
  mutable std::exception_ptr failure_;

  alignas(private_bytes) mutable std::atomic<std::size_t> unfinished_ = 0;
  mutable const FunctionRef<void(std::size_t)>* task_ = nullptr;
  mutable std::array<TaskShare, largest_crew> shares_;
};

}  // namespace

void with_crew(const Executor& executor, std::size_t size, FunctionRef<void(const Executor&)> work) {
  size = std::min({size, executor.concurrency(), largest_crew});
  if (size < 2) return work(executor);
  Crew crew(size);
  executor.for_each(size, [&](std::size_t) { crew.join(work); });
  crew.pass_on_failure();
}

}  // namespace impinge::detail
