#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "impinge/base/executor.h"
#include "impinge/load/load.h"

namespace impinge::web {

/// Tells the page what is being done, and how far that has come, from 0 to 1.
void show_progress(const std::string& stage, double share);

/// Runs tasks in order, and shows how far the outermost loop has come.
class Progress : public Executor {
 public:
  void begin(std::string stage);
  void show_reading(const LoadProgress& reading) const;
  void for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const override;

 private:
  bool is_due() const;

  std::string stage_;
  mutable double share_ = 0;
  mutable bool in_loop_ = false;
  mutable std::chrono::steady_clock::time_point shown_at_;
};

}  // namespace impinge::web
