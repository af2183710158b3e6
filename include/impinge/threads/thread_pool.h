#pragma once

#include <cstddef>
#include <memory>

#include "impinge/base/executor.h"

namespace impinge {

/// An executor that spreads tasks over several threads. It is in the library `impinge::threads`.
class ThreadPool : public Executor {
 public:
  /// Uses at most `threads` threads, the caller's included; 0 means one for each core.
  explicit ThreadPool(std::size_t threads = 0);
  ~ThreadPool() override;

  /// Shares the tasks among the threads, and returns when all are done.
  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const override;
  /// The number of threads, the caller's included.
  std::size_t concurrency() const override;

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace impinge
