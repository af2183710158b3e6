#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <mutex>
#include <string>

#include "impinge/threads/thread_pool.h"

namespace impinge::app {

/// A thread pool that shows how far its tasks have come, on standard error and only if that is a terminal.
class Progress : public ThreadPool {
 public:
  explicit Progress(std::size_t threads);
  ~Progress() override;

  /// Names the work that follows, such as "Reading".
  void stage(const std::string& label);

  /// Takes the line off the terminal. Call it before printing anything.
  void clear();

  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const override;

 private:
  void draw(std::size_t done, std::size_t count) const;

  bool visible_;
  std::string label_;
  mutable std::atomic<int> depth_ = 0;
  mutable std::mutex drawing_;
  mutable std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace impinge::app
