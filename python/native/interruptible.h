#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <thread>

#include "convert.h"
#include "impinge/threads/thread_pool.h"

namespace impinge::python {

/// A pool that asks its job to stop when a signal's handler raises, as Python's does for Ctrl-C.
class Interruptible : public ThreadPool {
 public:
  /// None or 0 is one thread for each core.
  explicit Interruptible(py::handle threads) : ThreadPool(threads.is_none() ? 0 : to_count(threads, "threads", 4096)) {}

  bool stop_requested() const override {
    // Handlers run only on the thread that called, and taking the GIL too often would starve Python's other threads.
    if (!stopped_ && std::this_thread::get_id() == caller_ && Clock::now() > next_look_) {
      const WithGil held;
      if (PyErr_CheckSignals() != 0) raised_.emplace();
      stopped_ = raised_.has_value();
      next_look_ = Clock::now() + pause;
    }
    return stopped_;
  }

  /// Runs `work` with the GIL released, and then raises whatever stopped it.
  template <typename Work>
  auto run(const Work& work) const {
    auto result = without_gil(work);
    if (raised_) throw py::error_already_set(*raised_);
    return result;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds pause{50};

  std::thread::id caller_ = std::this_thread::get_id();
  mutable Clock::time_point next_look_ = Clock::now() + pause;
  mutable std::optional<py::error_already_set> raised_;
  mutable std::atomic<bool> stopped_ = false;
};

}  // namespace impinge::python
