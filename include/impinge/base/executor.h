#pragma once

#include <cstddef>

#include "impinge/base/function_ref.h"

namespace impinge {

/// How the library runs independent tasks. This base class runs them in order on the caller's thread; `ThreadPool`
/// uses every core, and a subclass can hand them to your own job system. No result depends on the choice.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Calls `task` once for each index below `count`, in any order and on any threads, and returns when all are done.
  virtual void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const;

  /// The most tasks that run at once.
  virtual std::size_t concurrency() const { return 1; }

  /// Long jobs ask this between tasks, from any thread, and end with `ErrorCode::stopped` once it is true.
  virtual bool stop_requested() const { return false; }
};

}  // namespace impinge
