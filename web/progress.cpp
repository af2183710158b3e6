#include "progress.h"

#include <algorithm>
#include <utility>

namespace impinge::web {

void Progress::begin(std::string stage) {
  stage_ = std::move(stage);
  share_ = 0;
  shown_at_ = std::chrono::steady_clock::now();
  show_progress(stage_, 0);
}

void Progress::show_reading(const LoadProgress& reading) const {
  if (!is_due()) return;
  const auto share = [](double done, std::size_t all) {
    return done / static_cast<double>(std::max<std::size_t>(all, 1));
  };
  const double of_file = share(static_cast<double>(reading.elements_done), reading.elements);
  show_progress("Reading " + std::string(reading.file),
                share(static_cast<double>(reading.files_done) + of_file, reading.files));
}

void Progress::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
  if (in_loop_) return Executor::for_each(count, task);
  // How many loops a stage has is not known. Each slow one takes most of what is left, so the bar never goes back.
  const double start = share_;
  in_loop_ = true;
  for (std::size_t index = 0; index < count; ++index) {
    task(index);
    if (!is_due()) continue;
    share_ = start + 0.7 * (1 - start) * static_cast<double>(index + 1) / static_cast<double>(count);
    show_progress(stage_, share_);
  }
  in_loop_ = false;
}

bool Progress::is_due() const {
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_at_ < std::chrono::milliseconds(150)) return false;
  shown_at_ = now;
  return true;
}

}  // namespace impinge::web
