#pragma once

#include <cstddef>

#include "impinge/base/executor.h"

namespace impinge::detail {

/// Calls `work` once, with an executor that holds on to as many as `size` of `executor`'s threads until it returns.
///
/// A crew is threads that stay together for a whole step. A step is hundreds of short loops. A pool takes microseconds
/// to start each, and far longer once its threads have gone to sleep. A crew's threads spin instead, and each takes the
/// same part of every loop, whose data it has cached.
///
/// `work` may run on any of the threads, and its loops must not be nested. No thread waits for another to arrive, so
/// any executor will do. With a size below 2, `work` gets `executor` itself, on the caller's thread.
void with_crew(const Executor& executor, std::size_t size, FunctionRef<void(const Executor&)> work);

}  // namespace impinge::detail
