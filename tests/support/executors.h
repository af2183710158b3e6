#pragma once

#include <thread>
#include <vector>

#include "impinge/base/executor.h"

namespace impinge::testing {

/// Claims several threads, and runs the tasks from last to first on the caller's.
struct Backwards : Executor {
  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const override {
    while (count > 0) task(--count);
  }
  std::size_t concurrency() const override { return 3; }
};

/// Starts plain threads for each loop, which ThreadSanitizer can follow. The caller's thread only waits.
class OtherThreads : public Executor {
 public:
  explicit OtherThreads(std::size_t threads) : threads_(threads) {}

  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const override {
    std::vector<std::thread> threads;
    threads.reserve(threads_);
    for (std::size_t first = 0; first < threads_; ++first) {
      threads.emplace_back([&, first] {
        for (std::size_t i = first; i < count; i += threads_) task(i);
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
  std::size_t concurrency() const override { return threads_; }

 private:
  std::size_t threads_;
};

}  // namespace impinge::testing
